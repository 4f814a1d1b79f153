package io.pqtrust.kit.queue;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.KeyOperation;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Bounds the calls in progress, and keeps other algorithms from starving ML-DSA and ML-KEM. Those two run on the call's
 * own thread. Every other has threads and a queue to itself, and a call that finds the queue full is refused.
 */
@Component
@EnableConfigurationProperties(QueueSettings.class)
public final class AdmissionControl {
    private static final Set<Algorithm.Family> UNQUEUED = EnumSet.of(Algorithm.Family.ML_DSA, Algorithm.Family.ML_KEM);

    /** Behind less work than this, a caller holds its place and its connection no longer than any other call does. */
    private static final Duration BRIEF = Duration.ofMillis(100);

    private static final ScopedValue<Call> CALL = ScopedValue.newInstance();

    private final QueueSettings settings;
    private final MeterRegistry meters;
    private final int connections;
    private final Counter refusals;
    private final Map<Algorithm, AlgorithmQueue> queues = new ConcurrentHashMap<>();
    private final AtomicInteger inProgress = new AtomicInteger();
    private final AtomicInteger queued = new AtomicInteger();
    private final AtomicInteger queuedWithConnection = new AtomicInteger();
    private final AtomicInteger aheadWithConnection = new AtomicInteger();

    /** A call is admitted to each queue once, so that no work is done for one that the same queue then refuses. */
    private record Call(AdmissionControl queues, Set<Algorithm> admitted, boolean ahead) {}

    AdmissionControl(
            QueueSettings settings,
            MeterRegistry meters,
            @Value("${spring.datasource.hikari.maximum-pool-size}") int connections) {
        this.settings = settings;
        this.meters = meters;
        this.connections = connections;
        refusals = AlgorithmQueue.refusals("any", meters);
    }

    /** Runs a call, unless the replica has as many in progress as it may. */
    public <R> R admit(Supplier<R> call) {
        try {
            if (inProgress.incrementAndGet() > settings.calls()) {
                refusals.increment();
                throw new OverloadedException(
                        "this replica has " + settings.calls() + " calls in progress", Duration.ZERO);
            }
            return ScopedValue.where(CALL, new Call(this, new HashSet<>(), false))
                    .call(call::get);
        } finally {
            inProgress.decrementAndGet();
        }
    }

    /** Waits for something other than this replica, during which the call does not count as in progress. */
    public static <T, X extends Exception> T idly(ScopedValue.CallableOp<T, X> wait) throws X {
        AtomicInteger calls = CALL.isBound() ? CALL.get().queues().inProgress : new AtomicInteger();
        calls.decrementAndGet();
        try {
            return wait.call();
        } finally {
            calls.incrementAndGet();
        }
    }

    /**
     * Runs a part of a transaction that must not wait behind an algorithm's queue, as a revocation must not. Where the
     * algorithm is slow, such parts may hold a quarter of the database's connections.
     */
    public static void ahead(Algorithm algorithm, Runnable part) {
        if (isQueued(algorithm)) {
            CALL.get().queues().overtake(algorithm, part);
        } else {
            part.run();
        }
    }

    /** Outside a call an operation runs at once. */
    static <T> T inTurn(Algorithm algorithm, KeyOperation operation, Supplier<T> work) {
        if (!isQueued(algorithm)) {
            return work.get();
        }
        Call call = CALL.get();
        return call.ahead()
                ? call.queues().of(algorithm).runAtOnce(operation, work)
                : call.queues().enqueue(algorithm, operation, work);
    }

    private static boolean isQueued(Algorithm algorithm) {
        return !UNQUEUED.contains(algorithm.family()) && CALL.isBound();
    }

    /** Those who wait long may have half of the places and half of the database's connections, so the rest stay free. */
    private <T> T enqueue(Algorithm algorithm, KeyOperation operation, Supplier<T> work) {
        AlgorithmQueue queue = of(algorithm);
        int connection = TransactionSynchronizationManager.isActualTransactionActive() ? 1 : 0;
        int calls = queued.incrementAndGet();
        int holders = queuedWithConnection.addAndGet(connection);
        try {
            Duration backlog = queue.backlog();
            boolean crowded = calls > settings.calls() / 2 || (connection > 0 && holders > connections / 2);
            if (CALL.get().admitted().add(algorithm)
                    && backlog.compareTo(crowded ? BRIEF : settings.longestWait()) > 0) {
                throw queue.refusal(backlog);
            }
            return queue.run(operation, work);
        } finally {
            queued.decrementAndGet();
            queuedWithConnection.addAndGet(-connection);
        }
    }

    private void overtake(Algorithm algorithm, Runnable part) {
        AlgorithmQueue queue = of(algorithm);
        Duration signing = queue.usualTime(KeyOperation.SIGN);
        int connection = signing.compareTo(BRIEF) > 0 ? 1 : 0;
        try {
            if (aheadWithConnection.addAndGet(connection) > Math.max(1, connections / 4) && connection > 0) {
                throw queue.refusal(signing);
            }
            ScopedValue.where(CALL, new Call(this, Set.of(), true)).run(part);
        } finally {
            aheadWithConnection.addAndGet(-connection);
        }
    }

    private AlgorithmQueue of(Algorithm algorithm) {
        return queues.computeIfAbsent(algorithm, _ -> new AlgorithmQueue(algorithm, settings.threads(), meters));
    }
}
