package io.pqtrust.kit.auth;

import io.pqtrust.api.v1.Access;
import java.time.Instant;
import java.util.Optional;

/**
 * Whoever made a request.
 *
 * @param id an operator's token name, {@code oidc:} and a subject, or the reference of a user's identity certificate
 * @param expiry when an operator's token ends
 * @param token what a user presented, which may open something that was sealed under it
 */
public record Caller(Access access, String id, Scope scope, Instant expiry, Optional<BearerToken> token) {
    public static final Caller ANONYMOUS = new Caller(Access.ACCESS_ANYONE, "anonymous");

    public Caller(Access access, String id) {
        this(access, id, Scope.EVERYTHING);
    }

    public Caller(Access access, String id, Scope scope) {
        this(access, id, scope, Instant.MAX);
    }

    public Caller(Access access, String id, Scope scope, Instant expiry) {
        this(access, id, scope, expiry, Optional.empty());
    }

    public Caller presenting(BearerToken presented) {
        return new Caller(access, id, scope, expiry, Optional.of(presented));
    }

    public boolean isAnonymous() {
        return access == Access.ACCESS_ANYONE;
    }

    public boolean isOperator() {
        return access == Access.ACCESS_ADMIN || access == Access.ACCESS_REGISTRAR || access == Access.ACCESS_AUDITOR;
    }
}
