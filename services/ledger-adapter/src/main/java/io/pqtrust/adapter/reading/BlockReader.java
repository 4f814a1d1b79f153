package io.pqtrust.adapter.reading;

import static java.util.Objects.requireNonNull;

import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.BlockFollower;
import io.pqtrust.adapter.ledger.ChannelWorkers;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Publishes every record on a channel, whoever wrote it, in order. The checkpoint moves only once Kafka has them. */
public final class BlockReader extends Worker {
    /** Blocks that are waiting share a transaction until they hold this much. */
    private static final int BATCH_BYTES = 1 << 20;

    /** When another replica is this many blocks ahead, a new stream costs less than reading those blocks. */
    private static final int SKIP = 4;

    private final String channel;
    private final BlockFollower blocks;
    private final LedgerIndex index;
    private final LedgerTrust trust;
    private final Topics topics;
    private final TransactionTemplate transactions;
    private long next = -1;

    private BlockReader(
            Ledger ledger, LedgerIndex index, LedgerTrust trust, Topics topics, TransactionTemplate transactions) {
        super(ledger.channel() + "-reader", Duration.ZERO);
        this.channel = ledger.channel();
        this.blocks = new BlockFollower(ledger);
        this.index = index;
        this.trust = trust;
        this.topics = topics;
        this.transactions = transactions;
    }

    /** Every channel's reader. */
    @Component
    public static final class Readers extends ChannelWorkers<BlockReader> {
        Readers(
                Ledgers ledgers,
                LedgerIndex index,
                LedgerTrust trust,
                Topics topics,
                TransactionTemplate transactions) {
            super(ledgers, ledger -> new BlockReader(ledger, index, trust, topics, transactions));
        }
    }

    @Override
    protected boolean step() {
        if (next < 0) {
            next = index.checkpoint(channel).nextBlock();
        }
        List<Block> batch = new ArrayList<>();
        long bytes = 0;
        do {
            batch.add(blocks.read(next++));
            bytes += batch.getLast().size();
        } while (bytes < BATCH_BYTES && blocks.isReady());
        long published = requireNonNull(transactions.execute(_ -> publish(batch)));
        if (published - next >= SKIP) {
            next = published;
        }
        return true;
    }

    @Override
    protected void release() {
        next = -1;
        blocks.close();
    }

    /** Returns the number of the first block that no replica has published. */
    private long publish(List<Block> batch) {
        LedgerIndex.Checkpoint from = index.lockCheckpoint(channel);
        long nextBlock = from.nextBlock();
        List<CommittedEvent> events = new ArrayList<>();
        for (Block block : batch) {
            if (block.number() > nextBlock) {
                throw new IllegalStateException(
                        "block " + block.number() + " of " + channel + " came in place of block " + nextBlock);
            }
            if (block.number() == nextBlock) {
                events.addAll(index.announcements(channel, block, from.records() + events.size()));
                nextBlock++;
            }
        }
        if (nextBlock > from.nextBlock()) {
            trust.follow(events);
            topics.publish(Topic.COMMITTED, channel, events);
            index.advance(channel, from, nextBlock, events);
        }
        return nextBlock;
    }
}
