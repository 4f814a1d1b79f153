package io.pqtrust.kit.token;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.access.v1.OperatorToken;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.api.access.v1.TokenStatus;
import io.pqtrust.kit.auth.Caller;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Revokes a token with all that came from it, unless that would lock the operators out. */
@Component
final class TokenRevoker {
    private final OperatorTokens tokens;
    private final Optional<IssuedCodes> codes;
    private final Clock clock;

    TokenRevoker(OperatorTokens tokens, Optional<IssuedCodes> codes, Clock clock) {
        this.tokens = tokens;
        this.codes = codes;
        this.clock = clock;
    }

    /** Runs in the caller's transaction, which a refusal rolls back. */
    OperatorToken revoke(String name, boolean keepIssued, Caller caller) {
        tokens.lockForRevocation();
        tokens.requireStillValid(caller);
        caller.scope().requireIncludes(tokens.named(name).scope(), "revoke");
        if (keepIssued) {
            tokens.revoke(List.of(name));
            return tokens.named(name).describe(clock.instant());
        }
        List<StoredToken> family = tokens.withDescendants(name);
        List<String> names = family.stream().map(StoredToken::name).toList();
        List<String> descendants = tokens.revoke(names).stream()
                .filter(ended -> !ended.equals(name))
                .toList();
        int cancelled = codes.map(issued -> issued.cancelGivenTo(names)).orElse(0);
        if (names.contains(caller.id()) && (!descendants.isEmpty() || cancelled > 0)) {
            throw lockOut(name, "your own token " + caller.id());
        }
        requireAdminRemains(name, family);
        return tokens.named(name).describe(clock.instant()).toBuilder()
                .addAllRevokedTokens(descendants)
                .setCancelledCodes(cancelled)
                .build();
    }

    /** A confined admin cannot take the place of a wider one. */
    private void requireAdminRemains(String name, List<StoredToken> ended) {
        List<StoredToken> remaining =
                tokens.admins().stream().filter(this::isActiveAdmin).toList();
        for (StoredToken token : ended) {
            if (isActiveAdmin(token)
                    && remaining.stream().noneMatch(admin -> admin.scope().includes(token.scope()))) {
                throw lockOut(name, "the last admin token");
            }
        }
    }

    private boolean isActiveAdmin(StoredToken token) {
        return token.role() == Role.ROLE_ADMIN && token.status(clock.instant()) == TokenStatus.TOKEN_STATUS_ACTIVE;
    }

    private static ProblemException lockOut(String name, String victim) {
        return new ProblemException(
                ProblemCode.POLICY_VIOLATION,
                "revoking %s with all that it issued would end %s; set keepIssued to revoke it alone, or ask an admin whose token does not come from it"
                        .formatted(name, victim));
    }
}
