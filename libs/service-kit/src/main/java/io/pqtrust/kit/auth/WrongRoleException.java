package io.pqtrust.kit.auth;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;

/** The refusal of a good token whose role the route does not name. It says whose token, for the audit log. */
public final class WrongRoleException extends ProblemException {
    private static final long serialVersionUID = 1L;

    private final transient Caller caller;

    WrongRoleException(Caller caller, String detail) {
        super(ProblemCode.FORBIDDEN, detail);
        this.caller = caller;
    }

    public Caller caller() {
        return caller;
    }
}
