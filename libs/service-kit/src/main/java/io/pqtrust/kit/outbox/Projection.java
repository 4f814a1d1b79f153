package io.pqtrust.kit.outbox;

import io.pqtrust.api.event.v1.CommittedEvent;

/** Follows the ledger. It is given each accepted record at least once, in ledger order, inside a transaction. */
public interface Projection {
    void apply(CommittedEvent event);
}
