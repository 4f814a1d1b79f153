package io.pqtrust.kex.projection;

import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kex.directory.Freshness;
import io.pqtrust.kex.directory.PastSigners;
import io.pqtrust.kex.directory.StatusStore;
import io.pqtrust.kit.Sql;
import io.pqtrust.pki.chain.RecordRules;
import io.pqtrust.pki.status.Statuses;
import java.time.Clock;
import java.time.Instant;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Applies status records and heartbeats, which reach this service both from the ledger and ahead of it. */
@Component
final class StatusApplier {
    private final StatusStore statuses;
    private final Freshness freshness;
    private final PastSigners signers;
    private final JdbcClient jdbc;
    private final Clock clock;

    StatusApplier(StatusStore statuses, Freshness freshness, PastSigners signers, JdbcClient jdbc, Clock clock) {
        this.signers = signers;
        this.jdbc = jdbc;
        this.statuses = statuses;
        this.freshness = freshness;
        this.clock = clock;
    }

    void rewind() {
        Sql.lock(jdbc, "status feed");
        statuses.unanchor();
    }

    /** A heartbeat is validated at its transaction's time, as the contract did, and not at this service's. */
    void applyAnchored(LedgerRecord record, RecordRules rules, Instant committed) {
        apply(record, rules, true, committed);
    }

    void apply(LedgerRecord record, RecordRules rules, boolean anchored) {
        apply(record, rules, anchored, clock.instant());
    }

    private void apply(LedgerRecord record, RecordRules rules, boolean anchored, Instant time) {
        // Both consumers write these tables in batches. The lock prevents deadlocks, and one filling a gap that the
        // other does not see.
        Sql.lock(jdbc, "status feed");
        if (record.hasStatus()) {
            rules.status(record.getStatus());
            statuses.add(Statuses.read(record.getStatus()), anchored);
            signers.note(record.getStatus());
        } else if (record.hasHeartbeat()) {
            rules.heartbeat(record.getHeartbeat(), time);
            freshness.add(record.getHeartbeat());
        }
    }
}
