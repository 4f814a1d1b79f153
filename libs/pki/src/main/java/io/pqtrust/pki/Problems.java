package io.pqtrust.pki;

import io.pqtrust.api.ProblemException;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.crypto.CryptoException;
import java.util.Optional;

/** Turns what the layers below throw into the refusals that callers see. */
public final class Problems {
    private Problems() {}

    public static ProblemException of(CryptoException failure) {
        return new ProblemException(failure.problem().orElseThrow(), String.valueOf(failure.getMessage()), failure);
    }

    /** Runs a check, and returns its refusal if there is one. */
    public static Optional<ProblemException> refusal(Runnable check) {
        try {
            check.run();
            return Optional.empty();
        } catch (ProblemException e) {
            return Optional.of(e);
        } catch (CryptoException e) {
            return Optional.of(of(e));
        }
    }

    /** Runs a check, and reports whether it passed. */
    public static Verification verification(Runnable check) {
        return refusal(check)
                .map(problem ->
                        Verification.newBuilder().setReason(problem.detail()).setCode(problem.code()))
                .orElseGet(() -> Verification.newBuilder().setValid(true))
                .build();
    }
}
