package io.pqtrust.loadtest;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.KeyOperation;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/** Times this client's operations with keys, within steps. Checks, and the making of prekeys, are outside them. */
final class ClientMeter implements KeyOperation.Interceptor, AutoCloseable {
    private static final ScopedValue<Call> CALL = ScopedValue.newInstance();

    /** One call of a step, with how many of each operation it has made. */
    private record Call(Step step, Map<KeyOperation, Integer> made) {}

    /** A call's first operation meets colder caches than its second, so each has a median of its own. */
    private record Labels(Step step, Algorithm algorithm, KeyOperation operation, int ordinal) {

        /** An envelope uses the certified key and then a prekey, whose algorithm need not be the compared one. */
        String name() {
            return algorithm.kind() == Algorithm.Kind.KEM && ordinal > 1 ? "prekey" : algorithm.name();
        }
    }

    private final Map<Labels, Queue<Double>> microseconds = new ConcurrentHashMap<>();

    ClientMeter() {
        KeyOperation.addInterceptor(this);
    }

    static <T> T during(Step step, Supplier<T> call) {
        return ScopedValue.where(CALL, new Call(step, new EnumMap<>(KeyOperation.class)))
                .call(call::get);
    }

    @Override
    public <T> T around(Algorithm algorithm, KeyOperation operation, Supplier<T> work) {
        long start = System.nanoTime();
        T result = work.get();
        long nanos = System.nanoTime() - start;
        if (CALL.isBound()) {
            Call call = CALL.get();
            var labels =
                    new Labels(call.step(), algorithm, operation, call.made().merge(operation, 1, Integer::sum));
            microseconds
                    .computeIfAbsent(labels, _ -> new ConcurrentLinkedQueue<>())
                    .add(nanos / 1e3);
        }
        return result;
    }

    List<KeyUse> keyUses(Step step) {
        return microseconds.entrySet().stream()
                .filter(entry -> entry.getKey().step().equals(step))
                .map(entry -> {
                    var times = new Sample(List.copyOf(entry.getValue()));
                    return new KeyUse(entry.getKey().name(), times.size(), times.sum(), times.median());
                })
                .toList();
    }

    @Override
    public void close() {
        KeyOperation.removeInterceptor(this);
    }
}
