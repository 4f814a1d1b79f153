package io.pqtrust.loadtest;

import io.pqtrust.client.PqTrustException;
import io.pqtrust.crypto.Catalogue;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The outcome of every step of a run. Any thread may add to it. */
final class StepStatistics {

    /** Latencies are of the calls that passed, in milliseconds. */
    record Row(Step step, int passed, int failed, double p50, double p95, double p99, double max) {}

    private record Deferred(Step step, Runnable check) {}

    private final Map<Step, List<Double>> latencies = new HashMap<>();
    private final Map<Step, Integer> failures = new HashMap<>();
    private final Map<String, Integer> counts = new TreeMap<>();
    private final Map<String, String> examples = new HashMap<>();
    private final Queue<Deferred> deferred = new ConcurrentLinkedQueue<>();

    private @Nullable Instant firstStart;
    private Duration span = Duration.ZERO;

    /** From the first call that passed until the last, which is longer than the run if the stack fell behind. */
    synchronized Duration span() {
        return span;
    }

    synchronized void passed(Step step, Duration latency) {
        Instant now = Instant.now();
        firstStart = Objects.requireNonNullElse(firstStart, now.minus(latency));
        span = Duration.between(firstStart, now);
        latencies.computeIfAbsent(step, _ -> new ArrayList<>()).add(latency.toNanos() / 1e6);
    }

    /** Returns the kind of failure, which names no serial, so that like ones are counted together. */
    synchronized String failed(Step step, RuntimeException e) {
        String kind = switch (e) {
            case PqTrustException refusal -> refusal.code();
            case WrongAnswerException wrong -> String.valueOf(wrong.getMessage());
            default -> e.getClass().getSimpleName();
        };
        failures.merge(step, 1, Integer::sum);
        problem(step + ": " + kind, e instanceof WrongAnswerException ? "" : String.valueOf(e.getMessage()));
        return kind;
    }

    synchronized void problem(String kind, String example) {
        counts.merge(kind, 1, Integer::sum);
        examples.putIfAbsent(kind, example);
    }

    void defer(Step step, Runnable check) {
        deferred.add(new Deferred(step, check));
    }

    void checkDeferred() {
        deferred.parallelStream().forEach(waiting -> {
            try {
                waiting.check().run();
            } catch (RuntimeException e) {
                failed(waiting.step(), e);
            }
        });
        deferred.clear();
    }

    synchronized List<String> problems() {
        return counts.entrySet().stream()
                .map(kind -> {
                    String example = examples.getOrDefault(kind.getKey(), "");
                    return kind.getValue() + " x " + kind.getKey() + (example.isEmpty() ? "" : ", such as: " + example);
                })
                .toList();
    }

    synchronized List<Row> rows() {
        return Stream.concat(latencies.keySet().stream(), failures.keySet().stream())
                .distinct()
                .sorted(Comparator.comparing(Step::operation)
                        .thenComparingInt(step -> Catalogue.all().indexOf(step.algorithm())))
                .map(this::row)
                .toList();
    }

    /** Returns each step's latencies in milliseconds, and forgets them. Its failures stay. */
    synchronized Map<Step, Sample> takeLatencies() {
        Map<Step, Sample> taken = new HashMap<>();
        latencies.forEach((step, times) -> taken.put(step, new Sample(times)));
        latencies.clear();
        return taken;
    }

    private Row row(Step step) {
        var times = new Sample(latencies.getOrDefault(step, List.of()));
        return new Row(
                step,
                times.size(),
                failures.getOrDefault(step, 0),
                times.median(),
                times.percentile(95),
                times.percentile(99),
                times.percentile(100));
    }
}
