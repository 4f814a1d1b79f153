package io.pqtrust.kex.projection;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kex.directory.CertificateStore;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.inbox.UserRecordApplier;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.Projection;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.RecordRules;
import io.pqtrust.pki.record.Records;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Applies the ledger's records, and verifies each again. One that fails can only come from colluding endorsers, and is
 * ignored.
 */
@Component
final class LedgerProjection implements Projection {
    private static final Logger LOG = LoggerFactory.getLogger(LedgerProjection.class);

    private final Directory directory;
    private final CertificateStore certificates;
    private final StatusApplier statuses;
    private final UserRecordApplier userRecords;
    private final Counter ignored;

    LedgerProjection(
            Directory directory,
            CertificateStore certificates,
            StatusApplier statuses,
            UserRecordApplier userRecords,
            MeterRegistry meters) {
        this.directory = directory;
        this.certificates = certificates;
        this.statuses = statuses;
        this.userRecords = userRecords;
        this.ignored = Counter.builder("pqtrust.projection.ignored")
                .description("Records on the ledger that failed verification")
                .register(meters);
    }

    @Override
    public void apply(CommittedEvent event) {
        // Outside the check below: without a trust list the event must wait, not be ignored.
        RecordRules rules = directory.anchored(CallContext.internal());
        Problems.refusal(() -> project(event, rules)).ifPresent(problem -> {
            ignored.increment();
            LOG.warn(
                    "Ignored a record in transaction {}: {}",
                    event.getPlacement().getTxId(),
                    problem.detail());
        });
    }

    private void project(CommittedEvent event, RecordRules rules) {
        LedgerRecord record = event.getRecord();
        if (record.hasCertificate()) {
            certificates.add(
                    rules.certificate(record.getCertificate()).leaf(),
                    event.getPlacement().getPosition());
        } else if (Records.isSignedByUser(record)) {
            userRecords.apply(event, rules);
        } else {
            statuses.applyAnchored(
                    record, rules, Timestamps.toInstant(event.getPlacement().getTime()));
        }
    }
}
