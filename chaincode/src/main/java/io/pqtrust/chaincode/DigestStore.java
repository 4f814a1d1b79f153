package io.pqtrust.chaincode;

import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.pki.receipt.DigestBatches;
import io.pqtrust.pki.record.Records;

/** The digest batches, by their record ids. No two share a key, so they never conflict. */
final class DigestStore {
    private final BufferedState values;

    DigestStore(WorldState state) {
        this.values = new BufferedState(state);
    }

    /** Takes a batch whose signature and organisation have been checked. */
    Verdict add(LedgerRecord record) {
        String key = "digests/" + Records.hex(Records.id(record));
        if (values.get(key).isPresent()) {
            return Verdict.VERDICT_DUPLICATE;
        }
        // The receipt key's certificate is in the block already, and would be most of the value.
        values.put(
                key,
                DigestBatches.read(record.getDigestBatch()).toBuilder()
                        .clearSigner()
                        .build());
        return Verdict.VERDICT_ACCEPTED;
    }
}
