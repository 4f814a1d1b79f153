package io.pqtrust.kex.projection;

import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.inbox.UserRecordApplier;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.SkippedRecordRepair;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.Supersession;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.status.Statuses;
import java.util.List;
import org.springframework.stereotype.Component;

/**
 * Finds what release 0.1.0 skipped: records of format version 2, certificates that a block holds only in its write set,
 * and the signatures on departures. A record must be validated against the ledger's state at its position, so one
 * skipped record causes the whole channel to be applied again.
 */
@Component
final class SkippedRecords implements SkippedRecordRepair {
    private final Directory directory;
    private final StatusApplier statusFeed;
    private final UserRecordApplier userRecords;
    private final TrustLists trustLists;

    SkippedRecords(
            Directory directory, StatusApplier statusFeed, UserRecordApplier userRecords, TrustLists trustLists) {
        this.directory = directory;
        this.statusFeed = statusFeed;
        this.userRecords = userRecords;
        this.trustLists = trustLists;
    }

    @Override
    public boolean wasSkipped(LedgerRecord record) {
        if (record.hasStatus()) {
            Problems.refusal(() -> {
                if (Supersession.isDeparture(Statuses.read(record.getStatus()))) {
                    statusFeed.applyOutOfOrder(List.of(record), true);
                }
            });
            return false;
        }
        if (record.hasCertificate()) {
            return lacks(record.getCertificate().getId());
        }
        return record.hasTrustList() ? trustLists.isNext(record.getTrustList()) : userRecords.lacks(record);
    }

    @Override
    public void reset() {
        trustLists.rewind();
        statusFeed.rewind();
        userRecords.rewind();
    }

    private boolean lacks(CertificateId id) {
        return Problems.refusal(() -> CertificateRef.of(id)).isEmpty()
                && directory
                        .anchored(CallContext.internal())
                        .certificate(CertificateRef.of(id))
                        .isEmpty();
    }
}
