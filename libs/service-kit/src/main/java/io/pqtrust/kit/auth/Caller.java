package io.pqtrust.kit.auth;

import io.pqtrust.api.v1.Access;

/**
 * Whoever made a request.
 *
 * @param id an operator's token name, or the reference of a user's identity certificate
 */
public record Caller(Access access, String id, Scope scope) {
    public static final Caller ANONYMOUS = new Caller(Access.ACCESS_ANYONE, "anonymous");

    public Caller(Access access, String id) {
        this(access, id, Scope.EVERYTHING);
    }

    public boolean isAnonymous() {
        return access == Access.ACCESS_ANYONE;
    }
}
