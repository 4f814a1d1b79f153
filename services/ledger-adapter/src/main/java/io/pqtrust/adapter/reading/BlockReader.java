package io.pqtrust.adapter.reading;

import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.BlockFollower;
import io.pqtrust.adapter.ledger.ChannelWorkers;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.kit.trust.TrustLists;
import java.time.Duration;
import java.util.List;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Publishes every record on a channel, whoever wrote it, in order. The checkpoint moves only once Kafka has them. */
public final class BlockReader extends Worker {
    private final String channel;
    private final BlockFollower blocks;
    private final LedgerIndex index;
    private final TrustLists trustLists;
    private final Topics topics;
    private final TransactionTemplate transactions;
    private long next = -1;

    private BlockReader(
            Ledger ledger, LedgerIndex index, TrustLists trustLists, Topics topics, TransactionTemplate transactions) {
        super(ledger.channel() + "-reader", Duration.ZERO);
        this.channel = ledger.channel();
        this.blocks = new BlockFollower(ledger);
        this.index = index;
        this.trustLists = trustLists;
        this.topics = topics;
        this.transactions = transactions;
    }

    /** Every channel's reader. */
    @Component
    public static final class Readers extends ChannelWorkers<BlockReader> {
        Readers(
                Ledgers ledgers,
                LedgerIndex index,
                TrustLists trustLists,
                Topics topics,
                TransactionTemplate transactions) {
            super(ledgers, ledger -> new BlockReader(ledger, index, trustLists, topics, transactions));
        }
    }

    @Override
    protected boolean step() {
        if (next < 0) {
            next = index.checkpoint(channel).nextBlock();
        }
        Block block = blocks.read(next++);
        transactions.executeWithoutResult(transaction -> publish(block));
        return true;
    }

    @Override
    protected void release() {
        next = -1;
        blocks.close();
    }

    private void publish(Block block) {
        LedgerIndex.Checkpoint checkpoint = index.lockCheckpoint(channel);
        if (block.number() < checkpoint.nextBlock()) {
            return;
        }
        if (block.number() > checkpoint.nextBlock()) {
            throw new IllegalStateException(
                    "block " + block.number() + " of " + channel + " came in place of block " + checkpoint.nextBlock());
        }
        List<CommittedEvent> events = index.announcements(channel, block, checkpoint.records());
        for (CommittedEvent event : events) {
            if (event.getPlacement().getPosition() == 1) {
                trustLists.requireFounding(channel, event.getRecord());
            }
            if (event.getRecord().hasTrustList()) {
                trustLists.follow(event.getRecord().getTrustList());
            }
        }
        topics.publish(Topic.COMMITTED, channel, events);
        index.advance(channel, checkpoint, events);
    }
}
