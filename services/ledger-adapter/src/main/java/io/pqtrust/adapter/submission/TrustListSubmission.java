package io.pqtrust.adapter.submission;

import io.pqtrust.adapter.ledger.LedgerSettings;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.trust.PinnedTrustList;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.trust.Consortium;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** Puts the pinned trust lists on the ledger, once their file exists. The first is left to a member that runs a CA. */
@Component
final class TrustListSubmission extends Worker {
    private final PinnedTrustList pinned;
    private final TrustLists trustLists;
    private final PendingRecords pending;
    private final LedgerSettings settings;
    private boolean done;

    TrustListSubmission(
            PinnedTrustList pinned, TrustLists trustLists, PendingRecords pending, LedgerSettings settings) {
        super("trust-list-submission", Duration.ofMillis(200));
        this.pinned = pinned;
        this.trustLists = trustLists;
        this.pending = pending;
        this.settings = settings;
    }

    @Override
    protected boolean step() {
        if (!done && !pinned.history().isEmpty()) {
            long anchored = trustLists.onLedger().map(Consortium::sequence).orElse(0L);
            pinned.history().stream()
                    .filter(list -> list.sequence() > anchored)
                    .filter(list -> list.sequence() > 1 || list.hasAuthority(settings.organisation()))
                    .forEachOrdered(list -> pending.add(list.toRecord()));
            done = true;
        }
        return false;
    }
}
