package io.pqtrust.adapter.ledger;

import io.pqtrust.api.ProblemException;
import java.util.function.Supplier;

/** The result of trying one thing. If it is wrong, the detail says why. */
public record Finding(String subject, boolean ok, String detail) {
    /** Good if the attempt returns, which it does with what it found. */
    public static Finding of(String subject, Supplier<String> attempt) {
        try {
            return new Finding(subject, true, attempt.get());
        } catch (LedgerException | ProblemException e) {
            return new Finding(subject, false, String.valueOf(e.getMessage()));
        }
    }
}
