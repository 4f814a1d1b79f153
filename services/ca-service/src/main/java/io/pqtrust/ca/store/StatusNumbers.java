package io.pqtrust.ca.store;

import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.pki.x509.Serial;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.springframework.stereotype.Component;

/**
 * Numbers each key's status records, without gaps or repeats across replicas. A call takes the numbers after those of the
 * calls in progress, so all sign at the same time, and it commits behind them. If one of them fails, or another replica
 * uses the numbers first, the stored count is not what the later calls expect, and they run again.
 */
@Component
public final class StatusNumbers {
    private final Map<Serial, Run> runs = new HashMap<>();
    private final IssuerKeyStore keys;
    private final GroupCommit commits;

    /** One key's reservations since the last that failed. */
    private static final class Run {
        private long last;
        private CompletableFuture<Void> newest = CompletableFuture.completedFuture(null);
    }

    StatusNumbers(IssuerKeyStore keys, GroupCommit commits) {
        this.keys = keys;
        this.commits = commits;
    }

    /** Reserves so many numbers of each key, and returns each key's first. A call reserves once. */
    public Map<Serial, Long> reserve(Map<Serial, Integer> amounts, CallContext call) {
        // Every call locks the keys in the same order, so that no two wait for each other.
        Map<Serial, Long> counts = new TreeMap<>(Comparator.comparing(Serial::value));
        amounts.keySet().forEach(key -> counts.put(key, 0L));
        if (GroupCommit.isOptimistic(call)) {
            counts.replaceAll((key, _) -> keys.get(key).statusCount());
            joinRuns(counts, amounts, call);
        } else {
            counts.replaceAll((key, _) -> keys.lockStatusCount(key, call));
        }
        counts.forEach((key, count) -> keys.advanceStatusCount(key, count, count + amounts.getOrDefault(key, 0), call));
        counts.replaceAll((_, count) -> count + 1);
        return counts;
    }

    /** Raises the counts past what is reserved. It takes all keys at once, so that two calls have the same order on each. */
    private synchronized void joinRuns(Map<Serial, Long> counts, Map<Serial, Integer> amounts, CallContext call) {
        amounts.forEach((key, amount) -> {
            Run run = runs.computeIfAbsent(key, _ -> new Run());
            run.last = counts.merge(key, run.last, Math::max) + amount;
            run.newest = commits.follow(run.newest, () -> end(key, run), call);
        });
    }

    private synchronized void end(Serial key, Run run) {
        runs.remove(key, run);
    }
}
