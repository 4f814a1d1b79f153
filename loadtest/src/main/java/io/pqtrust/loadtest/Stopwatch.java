package io.pqtrust.loadtest;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Times one visit's steps. The first is timed from when the visit was due, which avoids coordinated omission. */
final class Stopwatch {

    /** Is told of each step, as the statistics are. */
    interface Listener {
        void ended(Step step, Duration latency, Optional<String> failure);
    }

    private final StepStatistics statistics;
    private final Listener listener;
    private OptionalLong due;

    /** @param due as {@link System#nanoTime} counts */
    Stopwatch(StepStatistics statistics, Listener listener, long due) {
        this.statistics = statistics;
        this.listener = listener;
        this.due = OptionalLong.of(due);
    }

    /** The check is not timed. */
    <T> T time(Step step, Supplier<T> call, Consumer<T> check) {
        long start = due.orElseGet(System::nanoTime);
        due = OptionalLong.empty();
        try {
            T answer = ClientMeter.during(step, call);
            Duration latency = Duration.ofNanos(System.nanoTime() - start);
            check.accept(answer);
            statistics.passed(step, latency);
            listener.ended(step, latency, Optional.empty());
            return answer;
        } catch (RuntimeException e) {
            listener.ended(step, Duration.ofNanos(System.nanoTime() - start), Optional.of(statistics.failed(step, e)));
            throw new StepFailedException(e);
        }
    }

    /** For a check so costly that it would take the processors from the load. */
    void checkAfterwards(Step step, Runnable check) {
        statistics.defer(step, check);
    }
}
