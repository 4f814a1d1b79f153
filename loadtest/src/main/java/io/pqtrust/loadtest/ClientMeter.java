package io.pqtrust.loadtest;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.KeyOperation;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/** Times this client's operations with keys, within steps. Checks, and the making of prekeys, are outside them. */
final class ClientMeter implements KeyOperation.Interceptor, AutoCloseable {
    private record Labels(Step step, Algorithm algorithm, KeyOperation operation) {}

    private final Map<Labels, Queue<Double>> microseconds = new ConcurrentHashMap<>();

    ClientMeter() {
        KeyOperation.addInterceptor(this);
    }

    @Override
    public <T> T around(Algorithm algorithm, KeyOperation operation, Supplier<T> work) {
        long start = System.nanoTime();
        T result = work.get();
        long nanos = System.nanoTime() - start;
        Stopwatch.currentStep()
                .ifPresent(step -> microseconds
                        .computeIfAbsent(new Labels(step, algorithm, operation), _ -> new ConcurrentLinkedQueue<>())
                        .add(nanos / 1e3));
        return result;
    }

    List<KeyUse> keyUses(Step step) {
        return microseconds.entrySet().stream()
                .filter(entry -> entry.getKey().step().equals(step))
                .map(entry -> {
                    var times = new Sample(List.copyOf(entry.getValue()));
                    return new KeyUse(entry.getKey().algorithm().name(), times.size(), times.sum(), times.median());
                })
                .toList();
    }

    @Override
    public void close() {
        KeyOperation.removeInterceptor(this);
    }
}
