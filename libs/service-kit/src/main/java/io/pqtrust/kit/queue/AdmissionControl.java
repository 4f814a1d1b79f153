package io.pqtrust.kit.queue;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.KeyOperation;
import io.pqtrust.kit.call.CallContext;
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

    /**
     * With a shorter backlog than this, a waiting call holds its permit and its connection no longer than any other
     * call.
     */
    private static final Duration SHORT_BACKLOG = Duration.ofMillis(100);

    private final QueueSettings settings;
    private final MeterRegistry meters;
    private final int connections;
    private final Counter refusals;
    private final Map<Algorithm, AlgorithmQueue> queues = new ConcurrentHashMap<>();
    private final AtomicInteger inProgress = new AtomicInteger();
    private final AtomicInteger queued = new AtomicInteger();
    private final AtomicInteger queuedWithConnection = new AtomicInteger();
    private final AtomicInteger prioritizedWithConnection = new AtomicInteger();

    AdmissionControl(
            QueueSettings settings,
            MeterRegistry meters,
            @Value("${spring.datasource.hikari.maximum-pool-size}") int connections) {
        this.settings = settings;
        this.meters = meters;
        this.connections = connections;
        refusals = AlgorithmQueue.refusals("any", meters);
    }

    /** For one call. */
    public Ticket ticket() {
        return new Ticket();
    }

    /** One call's claim on the replica and on the algorithms' queues. */
    public final class Ticket {
        /** A call is admitted to each queue once, so that no work is done for one that the same queue then refuses. */
        private final Set<Algorithm> admittedTo = new HashSet<>();

        private boolean admitted;
        private boolean prioritized;

        private Ticket() {}

        /** Runs the call, unless the replica has as many in progress as it may. */
        public <R> R admit(Supplier<R> call) {
            try {
                if (inProgress.incrementAndGet() > settings.calls()) {
                    refusals.increment();
                    throw new OverloadedException(
                            "this replica has " + settings.calls() + " calls in progress", Duration.ZERO);
                }
                admitted = true;
                return call.get();
            } finally {
                admitted = false;
                inProgress.decrementAndGet();
            }
        }

        /** See {@link CallContext#idle}. */
        public <T, X extends Exception> T idle(CallContext.Wait<T, X> wait) throws X {
            int permits = admitted ? 1 : 0;
            inProgress.addAndGet(-permits);
            try {
                return wait.get();
            } finally {
                inProgress.addAndGet(permits);
            }
        }

        /** See {@link CallContext#prioritize}. With a slow algorithm, such steps may hold a quarter of the database's connections. */
        public void prioritize(Algorithm algorithm, Runnable step) {
            if (!isQueued(algorithm) || prioritized) {
                step.run();
                return;
            }
            AlgorithmQueue queue = of(algorithm);
            Duration signing = queue.estimate(KeyOperation.SIGN);
            int connection = signing.compareTo(SHORT_BACKLOG) > 0 ? 1 : 0;
            try {
                if (prioritizedWithConnection.addAndGet(connection) > Math.max(1, connections / 4) && connection > 0) {
                    throw queue.refusal(signing);
                }
                prioritized = true;
                step.run();
            } finally {
                prioritized = false;
                prioritizedWithConnection.addAndGet(-connection);
            }
        }

        /** Runs an operation with a key, through its algorithm's queue if that has one. */
        public <T> T schedule(Algorithm algorithm, KeyOperation operation, Supplier<T> work) {
            if (!isQueued(algorithm)) {
                return work.get();
            }
            return prioritized ? of(algorithm).runAtOnce(operation, work) : enqueue(algorithm, operation, work);
        }

        private boolean isQueued(Algorithm algorithm) {
            return admitted && !UNQUEUED.contains(algorithm.family());
        }

        /** Calls that wait long may hold half of the permits and half of the database's connections, so the rest stay free. */
        private <T> T enqueue(Algorithm algorithm, KeyOperation operation, Supplier<T> work) {
            AlgorithmQueue queue = of(algorithm);
            int connection = TransactionSynchronizationManager.isActualTransactionActive() ? 1 : 0;
            int calls = queued.incrementAndGet();
            int holders = queuedWithConnection.addAndGet(connection);
            try {
                Duration backlog = queue.backlog();
                boolean crowded = calls > settings.calls() / 2 || (connection > 0 && holders > connections / 2);
                if (admittedTo.add(algorithm)
                        && backlog.compareTo(crowded ? SHORT_BACKLOG : settings.longestWait()) > 0) {
                    throw queue.refusal(backlog);
                }
                return queue.run(operation, work);
            } finally {
                queued.decrementAndGet();
                queuedWithConnection.addAndGet(-connection);
            }
        }
    }

    private AlgorithmQueue of(Algorithm algorithm) {
        return queues.computeIfAbsent(algorithm, _ -> new AlgorithmQueue(algorithm, settings.threads(), meters));
    }
}
