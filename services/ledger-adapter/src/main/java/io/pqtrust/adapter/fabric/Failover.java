package io.pqtrust.adapter.fabric;

import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.api.ProblemException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Chooses among this organisation's peers for one channel. It stays with the last that worked. */
final class Failover {
    private final List<Peer> peers;
    private final Consumer<Peer> onChange;
    private volatile Peer current;

    /** The most blocks that any peer had at the last look. */
    private volatile long reached;

    Failover(List<Peer> peers, Consumer<Peer> onChange) {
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

    /** Tries each peer once. A contract's refusal is an answer, and is not put to the next. */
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

    /** Moves on from a peer that has failed, unless that has happened already. */
    synchronized void leave(Peer failed) {
        if (current.equals(failed)) {
            choose(peers.get((peers.indexOf(failed) + 1) % peers.size()));
        }
    }

    /** Moves to the peer that is furthest ahead, if the current one still lacks a block that one had at the last look. */
    void leaveIfStalled(ToLongFunction<Peer> height) {
        if (peers.size() == 1) {
            return;
        }
        Map<Peer, Long> heights = new HashMap<>();
        for (Peer peer : peers) {
            try {
                heights.put(peer, height.applyAsLong(peer));
            } catch (LedgerException | ProblemException e) {
                // One that does not answer is left by the calls that fail on it.
            }
        }
        heights.entrySet().stream().max(Map.Entry.comparingByValue()).ifPresent(ahead -> {
            if (heights.getOrDefault(current, Long.MAX_VALUE) < Math.min(reached, ahead.getValue())) {
                choose(ahead.getKey());
            }
            reached = ahead.getValue();
        });
    }

    private synchronized void choose(Peer peer) {
        if (!current.equals(peer)) {
            current = peer;
            onChange.accept(peer);
        }
    }
}
