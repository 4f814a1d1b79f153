package io.pqtrust.ca.receipt;

import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.kit.outbox.Projection;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.receipt.PeriodicRecord;
import io.pqtrust.pki.receipt.UserRecords;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.Serial;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Notes where the records are that have receipts and no row of their own. Of users' records it keeps no content. */
@Component
final class AnchorProjection implements Projection {
    private final CertificateStore store;
    private final Anchors anchors;
    private final NewestRecords newest;
    private final ConsortiumId consortium;

    AnchorProjection(CertificateStore store, Anchors anchors, NewestRecords newest, ConsortiumId consortium) {
        this.store = store;
        this.anchors = anchors;
        this.newest = newest;
        this.consortium = consortium;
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
        Map<CertificateRef, List<CommittedEvent>> byUser = new HashMap<>();
        for (CommittedEvent event : events) {
            LedgerRecord record = event.getRecord();
            if (record.hasTrustList()) {
                anchors.keep(event);
            }
            // Only colluding endorsers can have written what does not parse or verify, and it is no record.
            Problems.refusal(() -> {
                UserRecords.named(record)
                        .ifPresent(user -> byUser.computeIfAbsent(user, _ -> new ArrayList<>())
                                .add(event));
                PeriodicRecord.of(record).ifPresent(periodic -> keepIfOwn(event, periodic));
            });
        }
        if (!byUser.isEmpty()) {
            byUser.keySet().retainAll(store.stored(byUser.keySet()));
            anchors.keepAll(
                    events.getFirst().getChannel(),
                    byUser.values().stream().flatMap(List::stream).toList());
        }
    }

    private void keepIfOwn(CommittedEvent event, PeriodicRecord periodic) {
        store.registration(periodic.signer(), CallContext.internal()).ifPresent(signer -> {
            periodic.requireSignedBy(signer, consortium.value());
            anchors.keep(event);
            Serial storedAs = store.find(signer.ref(), CallContext.internal())
                    .map(StoredCertificate::serial)
                    .orElse(signer.ref().serial());
            newest.keep(storedAs, event.getChannel(), event.getRecord(), periodic);
        });
    }
}
