package io.pqtrust.client;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A service or the ledger refused a request, or the SDK's own checks refused an argument or a service's answer. */
public non-sealed class RefusedException extends PqTrustException {
    /** The code of a record that the ledger found invalid. */
    public static final String REJECTED = "rejected";

    /** The code of a refusal that came without one, as from a proxy. */
    public static final String UNSPECIFIED = "unspecified";

    private static final long serialVersionUID = 1L;

    public RefusedException(String code, String detail, @Nullable Throwable cause) {
        super(code, detail, cause);
    }

    public RefusedException(ProblemCode code, String detail) {
        this(code.text(), detail, null);
    }

    /**
     * Runs the SDK's own checks, and reports their refusals as a service's are reported. The command can then tell them
     * from a {@link ProblemException}, which it takes for wrong usage. Only the SDK calls this.
     */
    public static <T> T checking(Supplier<T> checks) {
        try {
            return checks.get();
        } catch (ProblemException e) {
            throw new RefusedException(e.code(), e.detail(), e);
        }
    }

    /** Empty if the {@link #code} is not one of this release's problem codes. */
    public Optional<ProblemCode> problem() {
        return ProblemCode.parse(code());
    }

    public boolean is(ProblemCode wanted) {
        return wanted.text().equals(code());
    }
}
