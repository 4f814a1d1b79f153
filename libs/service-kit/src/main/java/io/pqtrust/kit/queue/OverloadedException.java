package io.pqtrust.kit.queue;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.time.Duration;

/**
 * A refusal for lack of capacity. It is no {@link ProblemException}, so that no check mistakes it for an invalid
 * input.
 */
public final class OverloadedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ProblemCode code;
    private final Duration pause;

    public OverloadedException(String cause, Duration pause) {
        this(ProblemCode.OVERLOADED, cause, pause);
    }

    /** For a limit on one caller. */
    public OverloadedException(ProblemCode code, String cause, Duration pause) {
        super(cause + "; try again", null, false, false);
        this.code = code;
        this.pause = pause;
    }

    public RetryLaterException toProblem() {
        return new RetryLaterException(code, String.valueOf(getMessage()), pause);
    }
}
