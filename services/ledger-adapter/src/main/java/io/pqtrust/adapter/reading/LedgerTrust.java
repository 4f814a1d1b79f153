package io.pqtrust.adapter.reading;

import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.Wakeups;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.trust.Consortium;
import java.util.List;
import org.springframework.stereotype.Component;

/** Follows the trust lists that are read from the ledger. */
@Component
public final class LedgerTrust {
    /** Is woken on every replica when a list has been read. */
    public static final String WAKE_KEY = "trust lists";

    private final TrustLists trustLists;
    private final Wakeups wakeups;

    LedgerTrust(TrustLists trustLists, Wakeups wakeups) {
        this.trustLists = trustLists;
        this.wakeups = wakeups;
    }

    /** Takes the lists among these events. It refuses a channel that does not start with the pinned list. */
    void follow(List<CommittedEvent> events) {
        for (CommittedEvent event : events) {
            if (event.getPlacement().getPosition() == 1) {
                trustLists.requireFounding(event.getChannel(), event.getRecord());
            }
            if (event.getRecord().hasTrustList()) {
                follow(event.getRecord().getTrustList());
            }
        }
    }

    void follow(SignedTrustList list) {
        trustLists.follow(list);
        wakeups.wake(List.of(WAKE_KEY));
    }

    /** The sequence number of the newest list taken, or 0. */
    long newest() {
        return trustLists
                .onLedger(CallContext.internal())
                .map(Consortium::sequence)
                .orElse(0L);
    }
}
