package io.pqtrust.adapter.submission;

import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.kit.time.JumpDetector;
import java.time.Clock;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;

/** Holds records back after the clock jumps. The local ledger validates against this clock, and a rejection is final. */
@Component
public final class ClockJumps {
    private static final Duration PAUSE = Duration.ofSeconds(15);

    private final JumpDetector detector;

    @Autowired
    ClockJumps(Clock clock) {
        this(clock, System::nanoTime);
    }

    public ClockJumps(Clock clock, LongSupplier nanoTime) {
        detector = new JumpDetector(clock, nanoTime, PAUSE);
    }

    void requireNone() {
        if (detector.read().hasJumped()) {
            throw new LedgerException(
                    LedgerException.Stage.SUBMIT,
                    "this service's clock has jumped, so records wait for up to " + PAUSE.toSeconds() + " s",
                    null);
        }
    }
}
