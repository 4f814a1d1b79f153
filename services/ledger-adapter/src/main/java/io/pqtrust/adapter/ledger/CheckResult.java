package io.pqtrust.adapter.ledger;

import io.pqtrust.api.ProblemException;
import java.util.function.Supplier;

/** The result of trying one thing. If it is wrong, the detail says why. */
public record CheckResult(String subject, boolean ok, String detail) {
    /** Good if the attempt returns, which it does with what it found. */
    public static CheckResult of(String subject, Supplier<String> attempt) {
        try {
            return new CheckResult(subject, true, attempt.get());
        } catch (LedgerException | ProblemException e) {
            return new CheckResult(subject, false, String.valueOf(e.getMessage()));
        }
    }
}
