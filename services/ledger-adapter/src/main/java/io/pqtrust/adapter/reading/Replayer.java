package io.pqtrust.adapter.reading;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.BlockFollower;
import io.pqtrust.adapter.ledger.ChannelWorkers;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.adapter.reading.LedgerIndex.Checkpoint;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.pki.record.Records;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Publishes a channel's blocks again for a service that missed them. It runs alongside the {@link BlockReader}, so
 * other services keep receiving new records, and ends when it catches up with that reader.
 */
final class Replayer extends Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Replayer.class);

    private final Ledger ledger;
    private final String channel;
    private final RefusedReplays refused;
    private final BlockFollower blocks;
    private final LedgerIndex index;
    private final LedgerTrust trust;
    private final Topics topics;
    private final ReplayStore replays;
    private final TransactionTemplate transactions;

    private Replayer(
            Ledger ledger,
            LedgerIndex index,
            RefusedReplays refused,
            LedgerTrust trust,
            Topics topics,
            ReplayStore replays,
            TransactionTemplate transactions) {
        super(ledger.channel() + "-replayer", Duration.ofSeconds(5));
        this.ledger = ledger;
        this.refused = refused;
        this.channel = ledger.channel();
        this.blocks = new BlockFollower(ledger);
        this.index = index;
        this.trust = trust;
        this.topics = topics;
        this.replays = replays;
        this.transactions = transactions;
    }

    @Component
    static final class Replayers extends ChannelWorkers<Replayer> {
        Replayers(
                Ledgers ledgers,
                LedgerIndex index,
                RefusedReplays refused,
                LedgerTrust trust,
                Topics topics,
                ReplayStore replays,
                TransactionTemplate transactions) {
            super(ledgers, ledger -> new Replayer(ledger, index, refused, trust, topics, replays, transactions));
        }
    }

    /**
     * Starts a replay, or rewinds the running one if it is past this position. A replay that no peer can serve is
     * refused so that it blocks no other, and its service keeps asking.
     */
    void request(long position) {
        if (position > index.checkpoint(channel).records()) {
            return;
        }
        Checkpoint start = index.before(channel, position);
        if (ledger.missingBlocks(start.nextBlock()).isPresent()) {
            refused.add(channel, start.nextBlock());
            return;
        }
        replays.rewind(channel, start);
        wake();
    }

    @Override
    protected boolean step() {
        Optional<Checkpoint> progress = replays.find(channel);
        if (progress.isEmpty()) {
            blocks.close();
            return false;
        }
        Optional<String> missing = ledger.missingBlocks(progress.get().nextBlock());
        if (missing.isPresent()) {
            followTrustListsInState();
            replays.endIfStillAt(channel, progress.get());
            LOG.warn("A replay has stopped, since {}", missing.get());
            return true;
        }
        // Read before the transaction, so that a dead peer holds no lock.
        Block block = blocks.read(progress.get().nextBlock());
        transactions.executeWithoutResult(transaction -> {
            if (replays.lock(channel).equals(progress)) {
                publish(block, progress.get().records());
            }
        });
        return true;
    }

    @Override
    protected void release() {
        blocks.close();
    }

    /**
     * When blocks are missing, reads the trust lists from the contract's state. They are all that the adapter itself
     * needs from a replay.
     */
    private void followTrustListsInState() {
        long known = trust.newest();
        try {
            for (long sequence = known + 1; ; sequence++) {
                ByteString list = ledger.evaluate(
                        PqCa.NAME, PqCa.QUERY_TRUST_LIST, List.of(ByteString.copyFromUtf8(Long.toString(sequence))));
                trust.follow(Records.parse(SignedTrustList.parser(), list, "trust list"));
            }
        } catch (ProblemException e) {
            if (e.problemCode() != ProblemCode.MISSING_DEPENDENCY) {
                throw e;
            }
        }
    }

    private void publish(Block block, long before) {
        List<CommittedEvent> events = index.announcements(channel, block, before);
        // An earlier release of this adapter may have skipped a list that it could not read.
        trust.follow(events);
        topics.publish(Topic.COMMITTED, channel, events);
        // The lock waits for a block that the reader is publishing, whose events may have reached Kafka before these.
        long unread = index.lockCheckpoint(channel).nextBlock();
        // Release 0.1.0 did not see the records that a block holds only in its write set.
        index.place(channel, events);
        if (block.number() + 1 >= unread) {
            replays.end(channel);
        } else {
            replays.advance(channel, new Checkpoint(block.number() + 1, before + events.size()));
        }
    }
}
