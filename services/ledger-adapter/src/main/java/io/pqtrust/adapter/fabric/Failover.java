package io.pqtrust.adapter.fabric;

import io.pqtrust.adapter.ledger.LedgerException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Chooses among this organisation's peers for one channel, and keeps to the last one that worked. */
final class Failover {
    private final List<Peer> peers;
    private final Runnable onChange;
    private volatile Peer current;

    /** The greatest height of any peer at the last health check. */
    private volatile long reached;

    Failover(List<Peer> peers, Runnable onChange) {
        this.peers = peers;
        this.onChange = onChange;
        this.current = peers.getFirst();
    }

    List<Peer> all() {
        return peers;
    }

    Peer current() {
        return current;
    }

    /** Every peer, in the order in which to try them. */
    List<Peer> fromCurrent() {
        List<Peer> order = new ArrayList<>(peers);
        Collections.rotate(order, -peers.indexOf(current));
        return order;
    }

    long reached() {
        return reached;
    }

    /** Tries each peer once. A contract's refusal is a final answer, and is not retried on the next peer. */
    <T> T call(Function<Peer, T> call) {
        int first = peers.indexOf(current);
        List<LedgerException> failures = new ArrayList<>();
        do {
            Peer peer = peers.get((first + failures.size()) % peers.size());
            try {
                T answer = call.apply(peer);
                if (!failures.isEmpty()) {
                    choose(peer);
                }
                return answer;
            } catch (LedgerException e) {
                failures.add(e);
            }
        } while (failures.size() < peers.size() && !Thread.currentThread().isInterrupted());
        throw new LedgerException(
                failures.getFirst().stage(),
                failures.stream().map(LedgerException::getMessage).distinct().collect(Collectors.joining("; ")),
                failures.getFirst());
    }

    /** Fails over from this peer, unless another thread already has. */
    synchronized void leave(Peer failed) {
        if (current.equals(failed)) {
            choose(peers.get((peers.indexOf(failed) + 1) % peers.size()));
        }
    }

    /**
     * Fails over to the peer that is furthest ahead, if the current one still lacks a block that some peer had at the
     * last health check.
     *
     * @param ranges of the peers that answered. Failed calls cause the failover from one that does not
     * @param highest the height of the organisation's highest peer, which need not be among these, or 0 if unknown
     * @return the problem, if the peer that is then in use lags too
     */
    Optional<String> leaveIfStalled(Map<Peer, BlockRange> ranges, long highest) {
        Optional<Map.Entry<Peer, BlockRange>> ahead = ranges.entrySet().stream()
                .max(Map.Entry.comparingByValue(Comparator.comparingLong(BlockRange::height)));
        if (ahead.isEmpty()) {
            return Optional.empty();
        }
        long best = ahead.get().getValue().height();
        long due = Math.min(reached, Math.max(best, highest));
        reached = Math.max(best, highest);
        BlockRange own = ranges.get(current);
        if (own != null && own.height() < Math.min(due, best)) {
            choose(ahead.get().getKey());
        }
        return best >= due
                ? Optional.empty()
                : Optional.of(("the peer at %s stays behind, with %d blocks where another of this organisation has %d;"
                                + " check its link to the orderers, or add that other peer to %s")
                        .formatted(ahead.get().getKey().address(), best, highest, FabricSettings.PEER));
    }

    synchronized void choose(Peer peer) {
        if (!current.equals(peer)) {
            current = peer;
            onChange.run();
        }
    }
}
