package io.pqtrust.adapter.reading;

import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Outcomes;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.Placement;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.chaincode.PqUser;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.record.Records;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Publishes every record on the ledger, whoever wrote it, in order. The checkpoint moves only once Kafka has them. */
@Component
final class BlockReader extends Worker {
    private static final Logger LOG = LoggerFactory.getLogger(BlockReader.class);

    private final Ledger ledger;
    private final LedgerIndex index;
    private final TrustLists trustLists;
    private final Topics topics;
    private final TransactionTemplate transactions;
    private Ledger.@Nullable Blocks blocks;

    BlockReader(
            Ledger ledger, LedgerIndex index, TrustLists trustLists, Topics topics, TransactionTemplate transactions) {
        super("block-reader", Duration.ZERO);
        this.ledger = ledger;
        this.index = index;
        this.trustLists = trustLists;
        this.topics = topics;
        this.transactions = transactions;
    }

    @Override
    protected boolean step() {
        if (blocks == null) {
            blocks = ledger.blocks(index.checkpoint().nextBlock());
        }
        Block block = blocks.next();
        transactions.executeWithoutResult(transaction -> publish(block));
        return true;
    }

    @Override
    protected void release() {
        Ledger.Blocks closing = blocks;
        blocks = null;
        if (closing != null) {
            closing.close();
        }
    }

    private void publish(Block block) {
        LedgerIndex.Checkpoint checkpoint = index.lockCheckpoint();
        if (block.number() < checkpoint.nextBlock()) {
            return;
        }
        List<CommittedEvent> events = new ArrayList<>();
        for (Block.Transaction transaction : block.transactions()) {
            for (LedgerRecord record : accepted(transaction)) {
                if (record.hasTrustList()) {
                    trustLists.follow(record.getTrustList());
                }
                long position = checkpoint.records() + events.size() + 1;
                events.add(index.accepted(
                        record,
                        Placement.newBuilder()
                                .setBlock(block.number())
                                .setTxId(transaction.id())
                                .setTime(Timestamps.of(transaction.time()))
                                .setPosition(position)
                                .build()));
            }
        }
        topics.publish(Topic.COMMITTED, ledger.channel(), events);
        index.advance(new LedgerIndex.Checkpoint(block.number() + 1, checkpoint.records() + events.size()), events);
    }

    /** Rejections in a block are not passed on: another member could cause one by submitting our record as its own. */
    private static List<LedgerRecord> accepted(Block.Transaction transaction) {
        boolean ours = List.of(PqCa.NAME, PqUser.NAME).contains(transaction.contract());
        if (!ours
                || !transaction.function().equals(Contract.SUBMIT)
                || transaction.arguments().size() != 1) {
            return List.of();
        }
        try {
            List<LedgerRecord> records =
                    Batch.parseFrom(transaction.arguments().getFirst()).getRecordsList();
            List<Outcome> outcomes = Outcomes.parseFrom(transaction.event()).getOutcomesList();
            return IntStream.range(0, Math.min(records.size(), outcomes.size()))
                    .filter(at -> outcomes.get(at).getVerdict() == Verdict.VERDICT_ACCEPTED)
                    .mapToObj(records::get)
                    .filter(record -> record.getSerializedSize() <= Records.MAX_BYTES)
                    .toList();
        } catch (InvalidProtocolBufferException e) {
            LOG.warn("Skipped transaction {}, which the contracts cannot have produced", transaction.id());
            return List.of();
        }
    }
}
