package io.pqtrust.kex.projection;

import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.directory.Freshness;
import io.pqtrust.kex.directory.PastSigners;
import io.pqtrust.kex.directory.StatusStore;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.BatchVerifier;
import io.pqtrust.pki.chain.RecordRules;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.status.Statuses;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Applies status records and heartbeats, which reach this service both from the ledger and ahead of it. */
@Component
final class StatusApplier {
    private static final Logger LOG = LoggerFactory.getLogger(StatusApplier.class);

    private final Directory directory;
    private final StatusStore statuses;
    private final Freshness freshness;
    private final PastSigners signers;
    private final JdbcClient jdbc;
    private final Clock clock;

    StatusApplier(
            Directory directory,
            StatusStore statuses,
            Freshness freshness,
            PastSigners signers,
            JdbcClient jdbc,
            Clock clock) {
        this.directory = directory;
        this.statuses = statuses;
        this.freshness = freshness;
        this.signers = signers;
        this.jdbc = jdbc;
        this.clock = clock;
    }

    static boolean applies(LedgerRecord record) {
        return record.hasStatus() || record.hasHeartbeat();
    }

    static void verify(LedgerRecord record, RecordRules rules, Instant time) {
        if (record.hasStatus()) {
            rules.status(record.getStatus());
        } else {
            rules.heartbeat(record.getHeartbeat(), time);
        }
    }

    /** Applies records out of the ledger's order. One that cannot be verified yet is left for the projection. */
    void applyOutOfOrder(List<LedgerRecord> records, boolean anchored) {
        if (records.isEmpty()) {
            return;
        }
        List<LedgerRecord> verified = new ArrayList<>();
        // Without a trust list nothing can be verified.
        Problems.refusal(() -> {
            RecordRules rules = directory.current(CallContext.internal());
            BatchVerifier.verifyAhead(records, rules.consortium().id(), rules.registry());
            for (LedgerRecord record : records) {
                Problems.refusal(() -> verify(record, rules, clock.instant()))
                        .ifPresentOrElse(
                                problem -> LOG.debug(
                                        "Skipped a record, which the projection will apply in order: {}",
                                        problem.detail()),
                                () -> verified.add(record));
            }
        });
        store(verified, anchored);
    }

    /** Stores verified records. */
    void store(List<LedgerRecord> records, boolean anchored) {
        if (records.isEmpty()) {
            return;
        }
        lock();
        List<Signed> signed = records.stream()
                .filter(LedgerRecord::hasStatus)
                .map(LedgerRecord::getStatus)
                .toList();
        List<Status> read = signed.stream().map(Statuses::read).toList();
        statuses.addAll(read, anchored);
        signers.noteAll(signed);
        records.stream().filter(LedgerRecord::hasHeartbeat).forEach(record -> freshness.add(record.getHeartbeat()));
        directory.announce(read.stream()
                .map(status -> CertificateRef.of(status.getCertificate()))
                .toList());
    }

    void rewind() {
        lock();
        statuses.unanchor();
    }

    /** Several consumers write these tables. The lock prevents deadlocks, and one filling a gap that another does not see. */
    private void lock() {
        Sql.lock(jdbc, "status feed");
    }
}
