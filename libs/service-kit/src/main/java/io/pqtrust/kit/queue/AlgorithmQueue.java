package io.pqtrust.kit.queue;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.KeyOperation;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** One algorithm's threads, and the work that waits for them. */
final class AlgorithmQueue {
    /** Until an operation has been timed once. */
    private static final Duration INITIAL_ESTIMATE = Duration.ofMillis(100);

    private final Algorithm algorithm;

    private final ThreadPoolExecutor threads;
    private final Map<KeyOperation, Duration> estimates = new ConcurrentHashMap<>();
    private final Map<KeyOperation, AtomicInteger> unfinished = new ConcurrentHashMap<>();
    private final Counter refusals;

    AlgorithmQueue(Algorithm algorithm, int size, MeterRegistry meters) {
        this.algorithm = algorithm;
        // Unbounded here, since a call that is admitted must be able to finish. AdmissionControl bounds what is
        // admitted.
        threads = new ThreadPoolExecutor(
                size,
                size,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().name(algorithm.name() + "-", 1).daemon().factory());
        threads.allowCoreThreadTimeOut(true);
        Gauge.builder("pqtrust.queue.waiting", () -> threads.getQueue().size())
                .description("Operations that wait for one of their algorithm's threads")
                .tag("algorithm", algorithm.name())
                .register(meters);
        Gauge.builder("pqtrust.queue.running", threads::getActiveCount)
                .description("Operations that run on their algorithm's threads")
                .tag("algorithm", algorithm.name())
                .register(meters);
        refusals = refusals(algorithm.name(), meters);
    }

    static Counter refusals(String algorithm, MeterRegistry meters) {
        return Counter.builder("pqtrust.queue.refusals")
                .description("Calls refused as overloaded")
                .tag("algorithm", algorithm)
                .register(meters);
    }

    /** How long the queued and running operations will take. */
    Duration backlog() {
        return unfinished.entrySet().stream()
                .map(kind ->
                        estimate(kind.getKey()).multipliedBy(kind.getValue().get()))
                .reduce(Duration.ZERO, Duration::plus)
                .dividedBy(threads.getMaximumPoolSize());
    }

    Duration estimate(KeyOperation operation) {
        return estimates.getOrDefault(operation, INITIAL_ESTIMATE);
    }

    OverloadedException refusal(Duration pause) {
        refusals.increment();
        return new OverloadedException("the queue for " + algorithm + " is full", pause);
    }

    <T> T run(KeyOperation operation, Supplier<T> work) {
        AtomicInteger count = unfinished.computeIfAbsent(operation, _ -> new AtomicInteger());
        count.incrementAndGet();
        try {
            return CpuPool.run(threads, () -> timed(operation, work));
        } finally {
            count.decrementAndGet();
        }
    }

    <T> T runAtOnce(KeyOperation operation, Supplier<T> work) {
        return CpuPool.execute(() -> timed(operation, work));
    }

    /** A pause that strikes one quick operation must not make its queue look full, so the estimate at most doubles. */
    private <T> T timed(KeyOperation operation, Supplier<T> work) {
        long start = System.nanoTime();
        T result = work.get();
        estimates.merge(
                operation,
                Duration.ofNanos(System.nanoTime() - start),
                (usual, last) -> Collections.min(List.of(last, usual.multipliedBy(2))));
        return result;
    }
}
