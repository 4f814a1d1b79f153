package io.pqtrust.kex;

import java.time.Duration;

/** How long a call waits for the ledger. */
public final class Waits {
    /** Well within the usual timeout of a client or proxy. */
    public static final Duration LONGEST = Duration.ofSeconds(10);

    private Waits() {}

    /** The wait that a request's {@code waitMillis} asks for, up to the longest. */
    public static Duration of(int millis) {
        return Duration.ofMillis(Math.min(millis, LONGEST.toMillis()));
    }
}
