package io.pqtrust.kit.limit;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An allowance for each of many parties, which refills steadily. A party's whole state is the time at which its
 * allowance will be full again, and spending moves that time on.
 */
final class TokenBuckets {
    /** Beyond this the party that was quiet for longest is forgotten, which only ever gives it a full allowance. */
    static final int MAX_PARTIES = 10_000;

    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    private final Map<String, Instant> fullAt = new LinkedHashMap<>(16, 0.75f, true);
    private final Clock clock;
    private final double nanosPerUnit;
    private final Duration saved;
    private Instant lastReading = Instant.MIN;
    private Duration setBack = Duration.ZERO;

    /** A quiet party saves up what it is allowed in the time {@code saved}, and may spend that at once. */
    TokenBuckets(double unitsPerSecond, Duration saved, Clock clock) {
        this.clock = clock;
        this.nanosPerUnit = 1e9 / unitsPerSecond;
        this.saved = saved;
    }

    /** Takes one unit and returns zero, or takes nothing and returns how long it is until there is one. */
    synchronized Duration take(String party) {
        Instant now = now();
        Instant next = fullAt(party, now).plusNanos((long) nanosPerUnit);
        Duration wait = beyondSavings(now, next);
        if (wait.isZero()) {
            remember(party, next);
        }
        return wait;
    }

    /** For work whose cost is known only afterwards. It may leave a debt. */
    synchronized void charge(String party, long units) {
        Instant now = now();
        remember(party, capped(fullAt(party, now).plusNanos((long) (units * nanosPerUnit)), now));
    }

    /** How long it is until the party's debt is paid, or zero. */
    synchronized Duration debt(String party) {
        Instant now = now();
        return beyondSavings(now, fullAt(party, now));
    }

    synchronized int parties() {
        return fullAt.size();
    }

    /** The clock with its steps back left out, so that they cost nobody anything. */
    private Instant now() {
        Instant reading = clock.instant();
        if (reading.isBefore(lastReading)) {
            setBack = setBack.plus(Duration.between(reading, lastReading));
        }
        lastReading = reading;
        return reading.plus(setBack);
    }

    private Instant fullAt(String party, Instant now) {
        Instant full = fullAt.computeIfPresent(party, (_, known) -> known.isAfter(now) ? capped(known, now) : null);
        return full == null ? now : full;
    }

    private Instant capped(Instant full, Instant now) {
        return Collections.min(List.of(full, now.plus(saved).plus(LONGEST_WAIT)));
    }

    private Duration beyondSavings(Instant now, Instant full) {
        Instant covered = now.plus(saved);
        return full.isAfter(covered) ? Duration.between(covered, full) : Duration.ZERO;
    }

    private void remember(String party, Instant full) {
        fullAt.put(party, full);
        if (fullAt.size() > MAX_PARTIES) {
            fullAt.remove(fullAt.keySet().iterator().next());
        }
    }
}
