package io.pqtrust.loadtest;

/** Ends a visit. The failure has been counted by then. */
final class StepFailedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    StepFailedException(Throwable cause) {
        super(cause);
    }
}
