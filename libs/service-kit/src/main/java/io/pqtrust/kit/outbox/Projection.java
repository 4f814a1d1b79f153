package io.pqtrust.kit.outbox;

import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.record.v1.LedgerRecord;
import java.util.List;

/** Follows the ledger. It is given each record of the service's first channel, in order, inside a transaction. */
public interface Projection {
    void apply(CommittedEvent event);

    /** Is given a run of records under one trust list, for a projection that can share work between them. */
    default void applyAll(List<CommittedEvent> events) {
        events.forEach(this::apply);
    }

    /** Whether users' own records, such as envelopes, may reach it 200 ms late under load. */
    default boolean canLagBehindUsers() {
        return false;
    }

    /** Is given, after an inquiry, each CA's record that waits in the adapter and may never be accepted. */
    default void deferred(LedgerRecord record) {}

    /** Whether it is given the other channels' records too. */
    default boolean followsEveryChannel() {
        return false;
    }
}
