package io.pqtrust.ca.receipt;

import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.kit.outbox.Projection;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.receipt.UserRecords;
import org.springframework.stereotype.Component;

/** Notes where the trust lists and this CA's users' records are, and nothing of their content, to give receipts for them. */
@Component
final class Placements implements Projection {
    private final CertificateStore store;
    private final Anchors anchors;

    Placements(CertificateStore store, Anchors anchors) {
        this.store = store;
        this.anchors = anchors;
    }

    @Override
    public void apply(CommittedEvent event) {
        // Only colluding endorsers can have written what does not parse, and it is no record.
        Problems.refusal(() -> {
            if (event.getRecord().hasTrustList()
                    || UserRecords.named(event.getRecord())
                            .flatMap(store::registration)
                            .isPresent()) {
                anchors.keep(event);
            }
        });
    }
}
