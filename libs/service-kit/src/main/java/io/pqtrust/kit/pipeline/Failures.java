package io.pqtrust.kit.pipeline;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.kit.database.DatabaseOutage;
import io.pqtrust.kit.queue.OverloadedException;
import io.pqtrust.pki.Problems;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what a caller is told of a failure. */
public final class Failures {
    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

    private static final int MAX_DETAIL = 800;

    private Failures() {}

    public static ProblemException toProblem(Operation<?, ?> operation, RuntimeException failure) {
        String name = operation.name();
        return switch (failure) {
            case ProblemException problem -> problem;
            case OverloadedException overloaded -> overloaded.toProblem();
            case CryptoException crypto -> Problems.of(crypto);
            default ->
                DatabaseOutage.of(failure)
                        .map(outage -> unavailable(name, outage, failure))
                        .orElseGet(() -> incident(name, failure));
        };
    }

    private static ProblemException unavailable(String operation, DatabaseOutage outage, RuntimeException failure) {
        LOG.warn("{} failed, since {}: {}", operation, outage.description(), failure.toString());
        return new ProblemException(
                ProblemCode.UNAVAILABLE, outage.description() + "; try again, with the same Idempotency-Key", failure);
    }

    private static ProblemException incident(String operation, RuntimeException failure) {
        UUID incident = UUID.randomUUID();
        LOG.error("{} failed, as incident {}", operation, incident, failure);
        return new ProblemException(
                ProblemCode.INTERNAL, "the service failed; its log has the cause under incident " + incident, failure);
    }

    /** A detail may quote the caller's input, which must not outgrow a header. */
    public static String detail(ProblemException problem) {
        return problem.detail(MAX_DETAIL);
    }
}
