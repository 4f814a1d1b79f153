package io.pqtrust.kit.outbox;

import io.pqtrust.api.record.v1.LedgerRecord;

/**
 * Mends what an earlier release made of the ledger, since it skips the records that it cannot read. A service that has
 * one is given once more, in the background and in order, each record of its first channel that only such a release saw.
 */
public interface SkippedRecordRepair {
    /** Keeps whatever can be added out of order, and returns whether the channel must be applied again from its start. */
    boolean wasSkipped(LedgerRecord record);

    /** Readies the projections for that, in the transaction that rewinds the cursor. */
    void reset();
}
