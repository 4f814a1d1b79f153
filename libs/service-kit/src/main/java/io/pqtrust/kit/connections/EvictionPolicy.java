package io.pqtrust.kit.connections;

import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Chooses which connections or requests to drop at the limit. Only those that the service is waiting for are
 * candidates.
 */
public final class EvictionPolicy {
    /** How often a port that is full looks for connections to close. */
    static final Duration INTERVAL = Duration.ofMillis(10);

    /** Choosing sorts all candidates, so each choice frees this fraction of the limit. */
    private static final int BATCH_DIVISOR = 16;

    /** Whom the service waits for, and since when by {@link System#nanoTime}. */
    public record Wait(String address, long since) {}

    private EvictionPolicy() {}

    /** The address with the most candidates goes first, and then whoever has been waited for longest. */
    public static <T> List<T> choose(Collection<T> candidates, Function<T, Wait> waits, int places) {
        record Candidate<T>(T holder, Wait waited) {}
        List<Candidate<T>> all = candidates.stream()
                .map(holder -> new Candidate<>(holder, waits.apply(holder)))
                .toList();
        Map<String, Long> held =
                all.stream().collect(Collectors.groupingBy(each -> each.waited().address(), Collectors.counting()));
        return all.stream()
                .sorted(Comparator.<Candidate<T>>comparingLong(
                                each -> -held.getOrDefault(each.waited().address(), 0L))
                        .thenComparingLong(each -> each.waited().since()))
                .limit(Math.max(1, places / BATCH_DIVISOR))
                .map(Candidate::holder)
                .toList();
    }

    /**
     * Whether a connection has had its time to send a request. A lower limit gives less time, since the accept queue
     * advances by one limit of connections in that time.
     */
    static boolean isPastGrace(long opened, int places) {
        Duration grace = Duration.ofMillis(Math.clamp(2L * places, 250, 1000));
        return System.nanoTime() - opened >= grace.toNanos();
    }
}
