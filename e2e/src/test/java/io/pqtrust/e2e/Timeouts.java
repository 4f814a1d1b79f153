package io.pqtrust.e2e;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** The one deadline of these tests. It ends a hang, and measures nothing. */
final class Timeouts {
    static final Duration LIMIT = Duration.ofMinutes(4);

    private Timeouts() {}

    static ConditionFactory await(String what) {
        return Awaitility.await(what)
                .atMost(LIMIT)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50));
    }
}
