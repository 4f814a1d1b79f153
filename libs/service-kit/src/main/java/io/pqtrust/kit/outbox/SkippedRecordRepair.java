package io.pqtrust.kit.outbox;

import io.pqtrust.api.record.v1.LedgerRecord;

/**
 * Repairs a projection that an earlier release built, since a release skips the records that it cannot read. It is
 * given again, in the background and in order, each record of the first channel that only such a release saw.
 */
public interface SkippedRecordRepair {
    /** Keeps whatever can be added out of order, and returns whether the channel must be applied again from its start. */
    boolean wasSkipped(LedgerRecord record);

    /** Readies the projections for that, in the transaction that rewinds the cursor. */
    void reset();
}
