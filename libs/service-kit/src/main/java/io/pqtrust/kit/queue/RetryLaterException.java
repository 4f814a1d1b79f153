package io.pqtrust.kit.queue;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.time.Duration;
import java.util.Optional;

/** A refusal that says when the same call may succeed. */
public final class RetryLaterException extends ProblemException {
    private static final long serialVersionUID = 1L;

    private final Duration pause;

    public RetryLaterException(ProblemCode code, String detail, Duration pause) {
        super(code, detail);
        this.pause = pause;
    }

    /** The value of {@code Retry-After}, for any problem that a caller should try again. */
    public static Optional<String> retryAfter(ProblemException problem) {
        if (problem instanceof RetryLaterException later) {
            return Optional.of(String.valueOf(Math.max(1, Math.ceilDiv(later.pause.toMillis(), 1000))));
        }
        int status = problem.problemCode().httpStatus();
        return status == 429 || status == 503 ? Optional.of("1") : Optional.empty();
    }
}
