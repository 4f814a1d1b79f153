package io.pqtrust.adapter.submission;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Exponential backoff over consecutive failures. */
final class Backoff {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

    private record Failure(String cause, Duration pause, long retryAtNanos) {}

    private volatile @Nullable Failure last;

    void failed(String cause) {
        Failure previous = last;
        Duration pause = previous == null
                ? FIRST_PAUSE
                : Collections.min(List.of(previous.pause().multipliedBy(2), LONGEST_PAUSE));
        last = new Failure(cause, pause, System.nanoTime() + pause.toNanos());
    }

    void reset() {
        last = null;
    }

    boolean isFailing() {
        return last != null;
    }

    boolean isPausing() {
        Failure failure = last;
        return failure != null && System.nanoTime() - failure.retryAtNanos() < 0;
    }

    /** The last cause, from the third failure in a row. One or two are usual, as when a peer is a block behind. */
    Optional<String> persistentCause() {
        return Optional.ofNullable(last)
                .filter(failure -> failure.pause().compareTo(FIRST_PAUSE.multipliedBy(2)) > 0)
                .map(Failure::cause);
    }
}
