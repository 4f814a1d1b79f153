package io.pqtrust.ca.recovery;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.AlgorithmServiceGrpc;
import io.pqtrust.api.ca.v1.IssuerServiceGrpc;
import io.pqtrust.api.ca.v1.RecoveryServiceGrpc;
import io.pqtrust.ca.store.RestoreState;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.pipeline.Operation;
import io.pqtrust.kit.pipeline.Precondition;
import io.pqtrust.kit.serving.RestProtocol;
import java.util.stream.Stream;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/** Refuses calls while the database may lack revocations. What is not listed here as harmless is refused. */
@Component("recovery")
final class RestoreGuard implements Precondition, HealthIndicator {
    private static final String REASON =
            "the CA is comparing its database with the ledger, since it may have been restored";

    private final RestoreState restoreState;

    RestoreGuard(RestoreState restoreState) {
        this.restoreState = restoreState;
    }

    @Override
    public void require(Operation<?, ?> operation, CallContext call) {
        if (restoreState.isPaused(call) && !isHarmless(operation.id())) {
            throw new ProblemException(ProblemCode.UNAVAILABLE, REASON + "; try again");
        }
    }

    @Override
    public Health health() {
        return (restoreState.isPaused(CallContext.internal())
                        ? Health.down().withDetail("reason", REASON)
                        : Health.up())
                .build();
    }

    /** Any token may be one that the backup has brought back to life, so none may do more than watch. */
    private static boolean isHarmless(String method) {
        return Stream.of(
                        RestProtocol.OPEN_API,
                        RecoveryServiceGrpc.SERVICE_NAME,
                        AlgorithmServiceGrpc.SERVICE_NAME,
                        IssuerServiceGrpc.getGetIssuerCertificateMethod().getFullMethodName())
                .anyMatch(method::startsWith);
    }
}
