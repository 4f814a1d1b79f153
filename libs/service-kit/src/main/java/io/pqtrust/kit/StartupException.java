package io.pqtrust.kit;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** A setting that stops the service from starting. The operator sees the cause and the way out, and no stack trace. */
public final class StartupException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String action;

    public StartupException(String problem, String action) {
        super(problem);
        this.action = action;
    }

    static final class Report extends AbstractFailureAnalyzer<StartupException> {
        @Override
        protected FailureAnalysis analyze(Throwable failure, StartupException cause) {
            return new FailureAnalysis(cause.getMessage(), cause.action, cause);
        }
    }
}
