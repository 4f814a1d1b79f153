package io.pqtrust.adapter.local;

import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerSettings;
import io.pqtrust.kit.messaging.Channels;
import java.time.Clock;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;

/** Opens channels of the local ledger. An adapter on Fabric does so only to move one there. */
@Component
public final class LocalLedgers {
    /** For the state of all channels together. */
    private static final long CACHE_BYTES = 24L << 20;

    private final LedgerSettings settings;
    private final Channels channels;
    private final JdbcClient jdbc;
    private final PlatformTransactionManager transactions;
    private final Clock clock;

    public LocalLedgers(
            LedgerSettings settings,
            Channels channels,
            JdbcClient jdbc,
            PlatformTransactionManager transactions,
            Clock clock) {
        this.settings = settings;
        this.channels = channels;
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.clock = clock;
    }

    public Ledger open(String channel) {
        return new LocalLedger(
                channel, settings.organisation(), CACHE_BYTES / channels.all().size(), jdbc, transactions, clock);
    }
}
