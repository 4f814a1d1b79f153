package io.pqtrust.adapter.submission;

import io.pqtrust.adapter.ledger.LedgerSettings;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.adapter.reading.LedgerIndex;
import io.pqtrust.adapter.reading.LedgerTrust;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.Wakeups;
import io.pqtrust.kit.trust.PinnedTrustList;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.trust.Consortium;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.stereotype.Component;

/**
 * Submits every known trust list to every channel: the pinned ones once their file exists, and those seen on another
 * channel. The first list is left to a member that runs a CA.
 */
@Component
final class TrustListSubmission extends Worker {
    private final PinnedTrustList pinned;
    private final TrustLists trustLists;
    private final Ledgers ledgers;
    private final LedgerIndex index;
    private final SubmissionWorkers workers;
    private final LedgerSettings settings;
    private long submitted;

    /** Whether the ledger may have a list that has not been looked at. */
    private final AtomicBoolean changed = new AtomicBoolean(true);

    private List<Consortium> anchored = List.of();

    TrustListSubmission(
            PinnedTrustList pinned,
            TrustLists trustLists,
            Ledgers ledgers,
            LedgerIndex index,
            SubmissionWorkers workers,
            LedgerSettings settings,
            Wakeups wakeups) {
        super("trust-list-submission", Duration.ofMillis(250));
        this.pinned = pinned;
        this.trustLists = trustLists;
        this.ledgers = ledgers;
        this.index = index;
        this.workers = workers;
        this.settings = settings;
        wakeups.subscribe(LedgerTrust.WAKE_KEY, () -> {
            changed.set(true);
            wake();
        });
    }

    @Override
    protected boolean step() {
        if (changed.getAndSet(false) || failure().isPresent()) {
            anchored = trustLists
                    .onLedger(CallContext.internal())
                    .map(trustLists::history)
                    .orElse(List.of());
        }
        for (List<Consortium> history : List.of(anchored, pinned.history())) {
            for (Consortium list : history) {
                if (list.sequence() > submitted) {
                    submit(list);
                    submitted = list.sequence();
                }
            }
        }
        return false;
    }

    private void submit(Consortium list) {
        if (list.sequence() > 1 || list.hasAuthority(settings.organisation())) {
            ledgers.all().stream()
                    .filter(ledger -> index.announced(ledger.channel(), List.of(list.toRecord()))
                            .isEmpty())
                    .forEach(ledger -> workers.add(ledger, list.toRecord(), true));
        }
    }
}
