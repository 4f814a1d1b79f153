package io.pqtrust.adapter.ledger;

import io.pqtrust.api.ProblemException;
import java.util.function.Supplier;

/** The result of one health check. If it failed, the detail says why. */
public record CheckResult(String subject, boolean ok, String detail) {
    /** Passes if the attempt returns, and takes the returned text as its detail. */
    public static CheckResult of(String subject, Supplier<String> attempt) {
        try {
            return new CheckResult(subject, true, attempt.get());
        } catch (LedgerException | ProblemException e) {
            return new CheckResult(subject, false, String.valueOf(e.getMessage()));
        }
    }
}
