package io.pqtrust.kit.auth;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.v1.Access;
import io.pqtrust.api.v1.Route;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Admits to an operation only the callers that its route names. */
@Component
public final class Gate {
    private static final Pattern BEARER = Pattern.compile("(?i)\\s*Bearer +(\\S+)\\s*");

    private final List<Authenticator> authenticators;

    Gate(List<Authenticator> authenticators) {
        this.authenticators = authenticators;
    }

    public Caller admit(Route route, @Nullable String authorization) {
        List<Access> allowed = route.getAccessList();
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
        if (!allowed.contains(caller.access()) && !allowed.contains(Access.ACCESS_ANYONE)) {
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
