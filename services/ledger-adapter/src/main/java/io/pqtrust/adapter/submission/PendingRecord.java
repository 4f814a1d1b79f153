package io.pqtrust.adapter.submission;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.pki.record.Records;
import org.jspecify.annotations.Nullable;

/**
 * A record on its way to the ledger.
 *
 * @param traceparent the W3C trace context that it came with, if it is traced
 */
public record PendingRecord(
        ByteString id, LedgerRecord record, @Nullable String traceparent) {
    public static PendingRecord of(LedgerRecord record) {
        return new PendingRecord(Records.id(record), record, null);
    }
}
