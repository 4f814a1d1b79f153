package io.pqtrust.adapter.local;

import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A channel's streams of blocks. One that keeps up is handed this replica's blocks, and need not read them back. */
final class BlockFeed {
    /** How soon a block that another replica wrote is noticed. That replica's own reader has it at once. */
    private static final Duration POLL = Duration.ofMillis(250);

    /** The most blocks that wait in memory for one stream. */
    private static final int BUFFERED = 4;

    private final LocalChain chain;
    private final Set<Stream> streams = ConcurrentHashMap.newKeySet();

    BlockFeed(LocalChain chain) {
        this.chain = chain;
    }

    Ledger.Blocks open(long from) {
        var stream = new Stream(from);
        streams.add(stream);
        return stream;
    }

    void committed(Block block) {
        streams.forEach(stream -> stream.offer(block));
    }

    private final class Stream implements Ledger.Blocks {
        private final ConcurrentSkipListMap<Long, Block> handed = new ConcurrentSkipListMap<>();
        private final Semaphore commits = new Semaphore(0);
        private volatile long next;
        private volatile long newestOffered = -1;

        /** Whether the database probably has no further block. */
        private boolean caughtUp;

        Stream(long from) {
            next = from;
        }

        synchronized void offer(Block block) {
            if (block.number() < next + BUFFERED) {
                handed.put(block.number(), block);
            }
            newestOffered = Math.max(newestOffered, block.number());
            commits.release();
        }

        @Override
        public boolean isReady() {
            return newestOffered >= next;
        }

        @Override
        public Block next() {
            while (true) {
                commits.drainPermits();
                if (caughtUp && !isReady()) {
                    awaitCommit();
                }
                handed.headMap(next).clear();
                Optional<Block> own = Optional.ofNullable(handed.remove(next));
                Optional<Block> block = own.or(() -> chain.block(next));
                caughtUp = own.isPresent() || block.isEmpty();
                if (block.isPresent()) {
                    return advancePast(block.get());
                }
                forgetOffers();
            }
        }

        @Override
        public void close() {
            streams.remove(this);
        }

        private synchronized Block advancePast(Block block) {
            next = block.number() + 1;
            return block;
        }

        /** A database that has lost its newest blocks must not be asked for them without a pause. */
        private synchronized void forgetOffers() {
            if (commits.availablePermits() == 0) {
                newestOffered = -1;
            }
        }

        private void awaitCommit() {
            try {
                commits.tryAcquire(POLL.toMillis(), TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new LedgerException(
                        LedgerException.Stage.BLOCKS, "interrupted while waiting for block " + next, e);
            }
        }
    }
}
