package io.pqtrust.adapter.fabric;

import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.adapter.ledger.LedgerException.Stage;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.hyperledger.fabric.client.CloseableIterator;
import org.hyperledger.fabric.client.GatewayRuntimeException;
import org.hyperledger.fabric.protos.common.Block;
import org.jspecify.annotations.Nullable;

/**
 * Reads a channel's blocks from whichever peer has them. It waits for new blocks only at the current peer. Any other
 * peer may be stalled, so it is read only up to its height.
 */
final class BlockStreams {
    interface Parser<T> {
        T parse(Block block) throws InvalidProtocolBufferException;
    }

    private static final long ENDLESS = Long.MAX_VALUE;

    /** A peer's stream, and the block before which to stop reading it. */
    private record Source(Peer peer, GatewayErrors failures, CloseableIterator<Block> blocks, long until) {}

    private final String channel;
    private final Failover peers;
    private final Duration timeout;
    private final Set<Source> following = ConcurrentHashMap.newKeySet();

    BlockStreams(String channel, Failover peers, Duration timeout) {
        this.channel = channel;
        this.peers = peers;
        this.timeout = timeout;
    }

    /** A stream that waits for new blocks without end. */
    Stream follow(long from) {
        return new Stream(from, true);
    }

    /** A stream of blocks that are known to exist, so that a wait for one has a deadline. */
    Stream read(long from) {
        return new Stream(from, false);
    }

    /**
     * Closes the streams of peers that are no longer in use, so that their readers reconnect. A peer that is cut off
     * from the orderers keeps its streams open but sends nothing.
     */
    void closeStreamsOfOldPeers() {
        following.stream()
                .filter(source -> !source.peer().equals(peers.current()))
                .forEach(source -> source.blocks().close());
    }

    /** Blocks in order. It connects when the first is asked for. */
    final class Stream implements AutoCloseable {
        private final boolean follows;
        private long next;
        private volatile @Nullable Source source;

        private Stream(long from, boolean follows) {
            this.next = from;
            this.follows = follows;
        }

        <T> T next(Parser<T> parser) {
            Source from = source;
            if (from == null || next >= from.until()) {
                close();
                from = choose(next, follows);
                source = from;
            }
            try {
                T block = receive(from, parser);
                next++;
                return block;
            } catch (LedgerException e) {
                if (follows && !Thread.currentThread().isInterrupted()) {
                    peers.leave(from.peer());
                }
                throw e;
            }
        }

        @Override
        public void close() {
            Source closing = source;
            source = null;
            if (closing != null) {
                following.remove(closing);
                closing.blocks().close();
            }
        }
    }

    private Source choose(long block, boolean follows) {
        Map<Peer, BlockRange> ranges = new LinkedHashMap<>();
        List<LedgerException> failures = new ArrayList<>();
        for (Peer peer : peers.fromCurrent()) {
            BlockRange range;
            try {
                range = peer.client().blocks(channel, FabricLedger.PROBE);
            } catch (LedgerException e) {
                if (Thread.currentThread().isInterrupted()) {
                    throw failure("interrupted", e);
                }
                failures.add(e);
                peers.leave(peer);
                continue;
            }
            if (follows && range.reaches(block) && peer.equals(peers.current())) {
                return follow(peer, block);
            }
            if (range.holds(block)) {
                return open(peer, block, range.height(), follows);
            }
            ranges.put(peer, range);
        }
        Optional<Peer> due = ranges.entrySet().stream()
                .filter(entry -> entry.getValue().reaches(block))
                .map(Map.Entry::getKey)
                .findFirst();
        var answered = new PeerRanges(channel, ranges);
        Optional<String> missing = answered.missingFrom(block);
        if (due.isPresent() && missing.isEmpty()) {
            if (!follows) {
                return open(due.get(), block, block + 1, false);
            }
            peers.choose(due.get());
            return follow(due.get(), block);
        }
        if (missing.isPresent() && failures.isEmpty()) {
            throw new ProblemException(ProblemCode.MISSING_DEPENDENCY, missing.get());
        }
        List<String> reasons = new ArrayList<>();
        if (!ranges.isEmpty()) {
            reasons.add(missing.orElse("no peer has reached block " + block + " (" + answered + ")"));
        }
        failures.forEach(failure -> reasons.add(String.valueOf(failure.getMessage())));
        throw failure(String.join("; ", reasons), null);
    }

    private Source follow(Peer peer, long block) {
        Source source = open(peer, block, ENDLESS, true);
        following.add(source);
        // A failover may have happened since this peer was chosen.
        closeStreamsOfOldPeers();
        return source;
    }

    private Source open(Peer peer, long block, long until, boolean withoutDeadline) {
        PeerClient client = peer.client();
        try {
            CloseableIterator<Block> blocks = client.gateway()
                    .getNetwork(channel)
                    .newBlockEventsRequest()
                    .startBlock(block)
                    .build()
                    .getEvents(options -> withoutDeadline ? options : options.withDeadlineAfter(timeout));
            return new Source(peer, client.failures(), blocks, until);
        } catch (GatewayRuntimeException e) {
            peers.leave(peer);
            throw client.failures().of(Stage.BLOCKS, cannotRead(), e);
        }
    }

    private <T> T receive(Source source, Parser<T> parser) {
        try {
            if (!source.blocks().hasNext()) {
                throw failure(Thread.currentThread().isInterrupted() ? "interrupted" : "the stream has ended", null);
            }
            return parser.parse(source.blocks().next());
        } catch (GatewayRuntimeException e) {
            throw source.failures().of(Stage.BLOCKS, cannotRead(), e);
        } catch (InvalidProtocolBufferException e) {
            throw failure("the peer sent a malformed block", e);
        } catch (NoSuchElementException e) {
            throw failure(e.getMessage() + "; " + source.failures().accessAdvice(), e);
        }
    }

    private LedgerException failure(String why, @Nullable Exception cause) {
        return new LedgerException(Stage.BLOCKS, cannotRead() + ": " + why, cause);
    }

    private String cannotRead() {
        return "cannot read the blocks of " + channel;
    }
}
