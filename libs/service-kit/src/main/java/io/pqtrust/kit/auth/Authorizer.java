package io.pqtrust.kit.auth;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.v1.Access;
import io.pqtrust.api.v1.Route;
import io.pqtrust.kit.tls.ClientChain;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Admits to an operation only the callers that its route names. */
@Component
public final class Authorizer {
    private static final Pattern BEARER = Pattern.compile("(?i)\\s*Bearer +(\\S+)\\s*");

    private final List<Authenticator> authenticators;

    private final Optional<CertificateAuthenticator> certificates;

    Authorizer(List<Authenticator> authenticators, Optional<CertificateAuthenticator> certificates) {
        this.certificates = certificates;
        this.authenticators = authenticators;
    }

    public Caller admit(Route route, @Nullable String authorization) {
        List<Access> allowed = route.getAccessList();
        Optional<Caller> holder =
                certificates.flatMap(known -> ClientChain.current().flatMap(known::authenticate));
        if (allowed.contains(Access.ACCESS_CERTIFICATE)) {
            return holder.orElseThrow(
                    () -> new ProblemException(
                            ProblemCode.MISSING_CLIENT_CERTIFICATE,
                            "this needs a TLS client certificate that this service issued, and a service that is set to ask for one"));
        }
        if (allowed.contains(Access.ACCESS_ANYONE) && (authorization == null || allowed.size() == 1)) {
            return Caller.ANONYMOUS;
        }
        Matcher bearer = BEARER.matcher(authorization == null ? "" : authorization);
        if (!bearer.matches()) {
            throw new ProblemException(
                    ProblemCode.MISSING_TOKEN,
                    "the token is missing; send " + needed(allowed) + " as \"Authorization: Bearer TOKEN\"");
        }
        var token = new BearerToken(bearer.group(1));
        Caller caller = authenticators.stream()
                .flatMap(authenticator -> authenticator.authenticate(token).stream())
                .findFirst()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.INVALID_TOKEN, "the token is unknown to this service, or has expired"));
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
