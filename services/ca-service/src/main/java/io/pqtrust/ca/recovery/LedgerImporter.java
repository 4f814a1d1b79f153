package io.pqtrust.ca.recovery;

import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.ca.store.RestoreState;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.kit.outbox.Projection;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import java.util.List;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;

/**
 * Takes from the ledger what this CA signed and its database lacks. It does so only during a comparison: at any other
 * time such a record is the work of someone who stole a key, and must stay for the audit to find. It runs
 * before the other projections, which look for the certificates that it recovers.
 */
@Component
@Order(0)
final class LedgerImporter implements Projection {
    private final RestoreState restoreState;
    private final CertificateImporter certificateImporter;
    private final Anchors anchors;
    private final StatusImporter statusImporter;
    private final AuditHeadImporter auditImporter;

    LedgerImporter(
            RestoreState restoreState,
            CertificateImporter certificateImporter,
            Anchors anchors,
            StatusImporter statusImporter,
            AuditHeadImporter auditImporter) {
        this.restoreState = restoreState;
        this.certificateImporter = certificateImporter;
        this.anchors = anchors;
        this.statusImporter = statusImporter;
        this.auditImporter = auditImporter;
    }

    @Override
    public boolean canLagBehindUsers() {
        return true;
    }

    @Override
    public boolean followsEveryChannel() {
        return true;
    }

    @Override
    public void apply(CommittedEvent event) {
        applyAll(List.of(event));
    }

    @Override
    public void applyAll(List<CommittedEvent> events) {
        if (!events.stream().map(CommittedEvent::getRecord).allMatch(Records::isSignedByUser) && isComparing()) {
            events.forEach(event -> importRecord(event.getRecord(), () -> anchors.keep(event)));
        }
    }

    @Override
    public void deferred(LedgerRecord record) {
        if (isComparing()) {
            importRecord(record, () -> {});
        }
    }

    /** The lock keeps the comparison from ending halfway through a record. */
    private boolean isComparing() {
        return restoreState.state(CallContext.internal()).isInDoubt()
                && restoreState.lock().isInDoubt();
    }

    private void importRecord(LedgerRecord record, Runnable ifRecovered) {
        // Only colluding endorsers can have written what does not parse or verify, and it is no record.
        Problems.refusal(() -> {
            if (recover(record)) {
                ifRecovered.run();
            }
        });
    }

    private boolean recover(LedgerRecord record) {
        switch (record.getKindCase()) {
            case CERTIFICATE -> {
                return certificateImporter.recover(Registration.of(record.getCertificate()));
            }
            case STATUS -> {
                return statusImporter.status(record.getStatus(), Records.id(record));
            }
            case HEARTBEAT -> statusImporter.heartbeat(record.getHeartbeat());
            case DIGEST_BATCH -> certificateImporter.batch(record.getDigestBatch(), Records.id(record));
            case AUDIT_HEAD -> auditImporter.compare(record.getAuditHead());
            default -> {}
        }
        return false;
    }
}
