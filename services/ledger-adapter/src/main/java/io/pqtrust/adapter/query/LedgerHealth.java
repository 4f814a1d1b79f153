package io.pqtrust.adapter.query;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.api.ProblemException;
import io.pqtrust.chaincode.PqCa;
import java.util.List;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/** Up while the contracts answer. */
@Component
final class LedgerHealth implements HealthIndicator {
    private final Ledger ledger;

    LedgerHealth(Ledger ledger) {
        this.ledger = ledger;
    }

    @Override
    public Health health() {
        try {
            ledger.evaluate(PqCa.NAME, PqCa.QUERY_TRUST_LIST, List.of(ByteString.copyFromUtf8("1")));
            return Health.up().build();
        } catch (LedgerException | ProblemException e) {
            return Health.down()
                    .withDetail("reason", String.valueOf(e.getMessage()))
                    .build();
        }
    }
}
