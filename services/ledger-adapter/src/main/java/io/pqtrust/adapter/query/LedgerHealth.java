package io.pqtrust.adapter.query;

import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.Ledgers;
import java.util.List;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/** Up while every channel is. The details name each channel's problems. */
@Component
final class LedgerHealth implements HealthIndicator {
    private final Ledgers ledgers;
    private final ChannelMonitor.Monitors watches;

    LedgerHealth(Ledgers ledgers, ChannelMonitor.Monitors watches) {
        this.ledgers = ledgers;
        this.watches = watches;
    }

    @Override
    public Health health() {
        Health.Builder health = Health.up();
        for (Ledger ledger : ledgers.all()) {
            List<String> problems = watches.of(ledger).problems();
            health.withDetail(ledger.channel(), problems.isEmpty() ? "up" : String.join("; ", problems));
            if (!problems.isEmpty()) {
                health.down();
            }
        }
        return health.build();
    }
}
