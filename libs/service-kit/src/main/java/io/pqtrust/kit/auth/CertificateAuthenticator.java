package io.pqtrust.kit.auth;

import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.tls.ClientChain;
import java.util.Optional;

/** Judges the TLS client certificates that this service knows better than TLS does. It is asked on every call. */
public interface CertificateAuthenticator {
    /** Empty for a certificate that it does not know. One that it no longer accepts is refused with the reason. */
    Optional<Caller> authenticate(ClientChain chain, CallContext call);
}
