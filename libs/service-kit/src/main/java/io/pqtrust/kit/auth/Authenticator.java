package io.pqtrust.kit.auth;

import io.pqtrust.kit.call.CallContext;
import java.util.Optional;

/** Recognises one kind of bearer token. */
public interface Authenticator {
    /** Empty for a token that it does not know. One that it knows but no longer accepts is refused with the reason. */
    Optional<Caller> authenticate(BearerToken token, CallContext call);
}
