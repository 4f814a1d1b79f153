package io.pqtrust.kit.auth;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.v1.Access;
import io.pqtrust.kit.call.CallContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Authenticates a caller, and admits it only to the operations that name its role. */
@Component
public final class Authorizer {

    private final List<Authenticator> authenticators;

    private final Optional<CertificateAuthenticator> certificates;

    Authorizer(List<Authenticator> authenticators, Optional<CertificateAuthenticator> certificates) {
        this.certificates = certificates;
        this.authenticators = authenticators;
    }

    public Caller authorize(List<Access> allowed, Credentials credentials, CallContext call) {
        Optional<Caller> holder = certificates.flatMap(
                known -> credentials.certificates().flatMap(chain -> known.authenticate(chain, call)));
        if (allowed.contains(Access.ACCESS_CERTIFICATE)) {
            return holder.orElseThrow(
                    () -> new ProblemException(
                            ProblemCode.MISSING_CLIENT_CERTIFICATE,
                            "this needs a TLS client certificate that this service issued, and a service that is set to ask for one"));
        }
        boolean presented = credentials.token().isPresent() || credentials.unreadable();
        if (allowed.contains(Access.ACCESS_ANYONE) && (!presented || allowed.size() == 1)) {
            return Caller.ANONYMOUS;
        }
        BearerToken token = credentials
                .token()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.MISSING_TOKEN,
                        "the token is missing; send " + needed(allowed) + " as \"Authorization: Bearer TOKEN\""));
        Caller caller = authenticators.stream()
                .flatMap(authenticator -> authenticator.authenticate(token, call).stream())
                .findFirst()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.INVALID_TOKEN, "the token is unknown to this service, or has expired"));
        return requireRole(allowed, caller);
    }

    public static Caller requireRole(List<Access> allowed, Caller caller) {
        // A handler that is open to anyone may give more to a token, and must not take a code for one.
        boolean open = allowed.contains(Access.ACCESS_ANYONE) && caller.access() != Access.ACCESS_CODE;
        if (!allowed.contains(caller.access()) && !open) {
            throw new WrongRoleException(
                    caller,
                    "this needs " + needed(allowed) + ", and yours has the role " + FieldText.of(caller.access()));
        }
        return caller;
    }

    private static String needed(List<Access> allowed) {
        return allowed.stream().map(FieldText::of).collect(Collectors.joining(" or ", "a token with the role ", ""));
    }
}
