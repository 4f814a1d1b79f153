package io.pqtrust.client.internal;

import io.pqtrust.client.UnreachableException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** Paces repeated attempts up to a deadline, with pauses that grow and are spread at random. */
public final class Backoff {
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);

    private final long deadline;
    private long pause;

    public Backoff(Duration firstPause, Duration limit) {
        pause = firstPause.toNanos();
        deadline = System.nanoTime() + limit.toNanos();
    }

    public Duration remaining() {
        return Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
    }

    /** Pauses, unless that would leave no time for another attempt. */
    public boolean pause() {
        return pause(Duration.ZERO);
    }

    /** The same, after as long as a service asked for. */
    public boolean pause(Duration asked) {
        long nanos = asked.toNanos() + ThreadLocalRandom.current().nextLong(pause / 2, pause);
        if (nanos >= remaining().toNanos()) {
            return false;
        }
        try {
            TimeUnit.NANOSECONDS.sleep(nanos);
        } catch (InterruptedException e) {
            throw UnreachableException.interrupted(e);
        }
        pause = Math.min(pause + pause / 2, LONGEST_PAUSE.toNanos());
        return true;
    }
}
