package io.pqtrust.adapter.ledger;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Outcomes;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.pki.record.Records;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A block's valid contract transactions, in order. Invalid and configuration transactions are left out. */
public record Block(long number, List<Transaction> transactions) {
    private static final Logger LOG = LoggerFactory.getLogger(Block.class);

    /** The bytes of its transactions' arguments. */
    public long size() {
        return transactions.stream()
                .flatMap(transaction -> transaction.arguments().stream())
                .mapToLong(ByteString::size)
                .sum();
    }

    /**
     * A committed transaction.
     *
     * @param organisation the MSP id of its submitter
     * @param event the payload of its chaincode event, or empty
     */
    public record Transaction(
            String id,
            Instant time,
            String organisation,
            String contract,
            String function,
            List<ByteString> arguments,
            ByteString event) {

        /**
         * The records that it stored. Rejections are left out, since another member could cause one by submitting our
         * record as its own.
         */
        public List<LedgerRecord> accepted() {
            if (!function.equals(Contract.SUBMIT) || arguments.size() != 1) {
                return List.of();
            }
            try {
                List<LedgerRecord> records =
                        Batch.parseFrom(arguments.getFirst()).getRecordsList();
                List<Outcome> outcomes = Outcomes.parseFrom(event).getOutcomesList();
                return IntStream.range(0, Math.min(records.size(), outcomes.size()))
                        .filter(at -> outcomes.get(at).getVerdict() == Verdict.VERDICT_ACCEPTED)
                        .mapToObj(records::get)
                        .filter(record -> record.getSerializedSize() <= Records.MAX_BYTES)
                        .toList();
            } catch (InvalidProtocolBufferException e) {
                LOG.warn("Skipped transaction {}, which the contracts cannot have produced", id);
                return List.of();
            }
        }
    }
}
