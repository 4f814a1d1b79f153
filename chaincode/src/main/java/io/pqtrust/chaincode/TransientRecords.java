package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Outcomes;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Keeps a record from being stored twice in a Fabric block, which holds both a transaction's arguments and its write
 * set. The contracts write certificates and envelopes whole, so these travel as transient data, which no block holds.
 * An empty record keeps the place of each in the argument, and a reader takes them from the write set.
 *
 * @param argument the batch with the empty records
 * @param transientBatch the records that belong in their places, in order
 */
public record TransientRecords(ByteString argument, ByteString transientBatch) {
    /** The transient field of {@link Contract#SUBMIT}. */
    public static final String FIELD = "records";

    /** Splits a batch for submission. */
    public static TransientRecords split(ByteString batch) {
        var argument = Batch.newBuilder();
        var moved = Batch.newBuilder();
        for (LedgerRecord record : parse(batch)) {
            // Release 0.1.0 can use an envelope of the first version, and looks for it only in the argument.
            if (mayBeTransient(record) && record.getEnvelope().getVersion() != Purpose.VERSION) {
                moved.addRecords(record);
                argument.addRecords(LedgerRecord.getDefaultInstance());
            } else {
                argument.addRecords(record);
            }
        }
        return new TransientRecords(
                argument.build().toByteString(), moved.build().toByteString());
    }

    /** The whole batch, as a contract judges it. */
    List<LedgerRecord> join() {
        List<LedgerRecord> fillers = parse(transientBatch);
        // Otherwise a member could have a record accepted that no reader finds in the block.
        Records.require(
                fillers.stream().allMatch(TransientRecords::mayBeTransient),
                "only certificates and envelopes may be transient records");
        Iterator<LedgerRecord> moved = fillers.iterator();
        List<LedgerRecord> records = parse(argument).stream()
                .map(record -> isPlaceholder(record) && moved.hasNext() ? moved.next() : record)
                .toList();
        Records.require(!moved.hasNext(), "the batch has no place for some of the transient records");
        return records;
    }

    /**
     * Puts a committed transaction's records back into its argument. A place stays empty if the write set lacks the
     * record that its outcome names, so every reader counts the same records.
     *
     * @param writes what the transaction wrote to its own contract's keys
     */
    public static ByteString restore(ByteString argument, ByteString event, Map<String, ByteString> writes)
            throws InvalidProtocolBufferException {
        Map<ByteString, LedgerRecord> written = new HashMap<>();
        for (Map.Entry<String, ByteString> write : writes.entrySet()) {
            var record = LedgerRecord.newBuilder();
            if (write.getKey().startsWith(CaState.CERTIFICATES)) {
                record.setCertificate(CertificateRecord.parseFrom(write.getValue()));
            } else if (write.getKey().startsWith(UserRegistrar.ENVELOPES)) {
                record.setEnvelope(Signed.parseFrom(write.getValue()));
            } else {
                continue;
            }
            written.put(Records.id(record.build()), record.build());
        }
        Batch.Builder batch = Batch.parseFrom(argument).toBuilder();
        List<Outcome> outcomes = Outcomes.parseFrom(event).getOutcomesList();
        for (int at = 0; at < Math.min(batch.getRecordsCount(), outcomes.size()); at++) {
            LedgerRecord record = written.get(outcomes.get(at).getRecordId());
            if (record != null && isPlaceholder(batch.getRecords(at))) {
                batch.setRecords(at, record);
            }
        }
        return batch.build().toByteString();
    }

    private static List<LedgerRecord> parse(ByteString batch) {
        return Records.parse(Batch.parser(), batch, "batch").getRecordsList();
    }

    /** An empty record is moved too, or it would take the place of the next. */
    private static boolean mayBeTransient(LedgerRecord record) {
        return record.hasCertificate() || record.hasEnvelope() || isPlaceholder(record);
    }

    private static boolean isPlaceholder(LedgerRecord record) {
        return record.getSerializedSize() == 0;
    }
}
