package io.pqtrust.kit.serving;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.kit.queue.OverloadedException;
import io.pqtrust.pki.Problems;
import java.util.UUID;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.RecoverableDataAccessException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.transaction.TransactionException;

/** Decides what a caller is told of a failure. */
final class Failures {
    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

    private static final int MAX_DETAIL = 800;

    private Failures() {}

    /** Runs a call, and throws whatever goes wrong as the problem that its caller is told. */
    static <R> R asProblems(Operation<?, ?> operation, Supplier<R> call) {
        try {
            return call.get();
        } catch (RuntimeException failure) {
            throw toProblem(operation, failure);
        }
    }

    static ProblemException toProblem(Operation<?, ?> operation, RuntimeException failure) {
        String name = operation.method().getBareMethodName();
        return switch (failure) {
            case ProblemException problem -> problem;
            case OverloadedException overloaded -> overloaded.toProblem();
            case CryptoException crypto -> Problems.of(crypto);
            case DataAccessResourceFailureException _,
                    RecoverableDataAccessException _,
                    TransientDataAccessException _,
                    TransactionException _ -> {
                LOG.warn("{} could not use the database: {}", name, failure.toString());
                yield new ProblemException(
                        ProblemCode.UNAVAILABLE,
                        "the service cannot reach its database; try again, with the same Idempotency-Key",
                        failure);
            }
            default -> {
                UUID incident = UUID.randomUUID();
                LOG.error("{} failed, as incident {}", name, incident, failure);
                yield new ProblemException(
                        ProblemCode.INTERNAL,
                        "the service failed; its log has the cause under incident " + incident,
                        failure);
            }
        };
    }

    /** A detail may quote the caller's input, which must not outgrow a header. */
    static String detail(ProblemException problem) {
        return problem.detail(MAX_DETAIL);
    }
}
