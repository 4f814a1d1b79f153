package io.pqtrust.kit.limit;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A token bucket for each of many keys. As in the generic cell rate algorithm, a bucket is stored as the time at which
 * it will be full again.
 */
final class TokenBuckets {
    /** Beyond this the least recently used bucket is dropped, which can only refill it. */
    static final int MAX_PARTIES = 10_000;

    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    private final Map<String, Instant> fullAt = new LinkedHashMap<>(16, 0.75f, true);
    private final Clock clock;
    private final double nanosPerUnit;
    private final Duration burst;
    private Instant lastReading = Instant.MIN;
    private Duration setBack = Duration.ZERO;

    /** A bucket holds what it gains in the time {@code burst}. */
    TokenBuckets(double unitsPerSecond, Duration burst, Clock clock) {
        this.clock = clock;
        this.nanosPerUnit = 1e9 / unitsPerSecond;
        this.burst = burst;
    }

    /** Takes one unit and returns zero, or takes nothing and returns how long it is until there is one. */
    synchronized Duration take(String key) {
        Instant now = now();
        Instant next = fullAt(key, now).plusNanos((long) nanosPerUnit);
        Duration wait = beyondBurst(now, next);
        if (wait.isZero()) {
            remember(key, next);
        }
        return wait;
    }

    /** For work whose cost is known only afterwards. It may leave a debt. */
    synchronized void charge(String key, long units) {
        Instant now = now();
        remember(key, capped(fullAt(key, now).plusNanos((long) (units * nanosPerUnit)), now));
    }

    /** How long it is until the bucket's debt is paid, or zero. */
    synchronized Duration debt(String key) {
        Instant now = now();
        return beyondBurst(now, fullAt(key, now));
    }

    synchronized int parties() {
        return fullAt.size();
    }

    /** The clock without its backward steps, so that those drain no bucket. */
    private Instant now() {
        Instant reading = clock.instant();
        if (reading.isBefore(lastReading)) {
            setBack = setBack.plus(Duration.between(reading, lastReading));
        }
        lastReading = reading;
        return reading.plus(setBack);
    }

    private Instant fullAt(String key, Instant now) {
        Instant full = fullAt.computeIfPresent(key, (_, known) -> known.isAfter(now) ? capped(known, now) : null);
        return full == null ? now : full;
    }

    private Instant capped(Instant full, Instant now) {
        return Collections.min(List.of(full, now.plus(burst).plus(LONGEST_WAIT)));
    }

    private Duration beyondBurst(Instant now, Instant full) {
        Instant covered = now.plus(burst);
        return full.isAfter(covered) ? Duration.between(covered, full) : Duration.ZERO;
    }

    private void remember(String key, Instant full) {
        fullAt.put(key, full);
        if (fullAt.size() > MAX_PARTIES) {
            fullAt.remove(fullAt.keySet().iterator().next());
        }
    }
}
