package io.pqtrust.kit.database;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.call.CallContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Wakes whoever waits for a change in the database, on this replica directly and on the others through PostgreSQL's
 * NOTIFY. A wake-up only says to look again, so keys travel as short hashes, and one too many does no harm.
 */
@Component
public final class Wakeups implements WakeupListener.Receiver {
    /** Well within the usual timeout of a client or proxy. */
    public static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

    /** A payload may have 8,000 bytes. */
    private static final int HASHES_PER_PAYLOAD = 800;

    private static final BulkStatement NOTIFY = new BulkStatement(
            "SELECT pg_notify('" + WakeupListener.CHANNEL + "', payload) FROM unnest(?::text[]) payload");

    private final JdbcTemplate jdbc;
    private final WakeupListener listener;
    private final String replica = UUID.randomUUID() + " ";
    private final Map<String, Set<Runnable>> waiters = new ConcurrentHashMap<>();
    private volatile boolean stopping;

    Wakeups(JdbcTemplate jdbc, WakeupListener listener) {
        this.jdbc = jdbc;
        this.listener = listener;
    }

    /** The wait that a request's unsigned {@code waitMillis} asks for, up to the longest. */
    public static Duration limit(int waitMillis) {
        return Duration.ofMillis(Math.min(Integer.toUnsignedLong(waitMillis), LONGEST_WAIT.toMillis()));
    }

    /** Wakes these keys' waiters once the caller's transaction has committed. All its wake-ups share one statement. */
    public void wake(Collection<String> keys) {
        if (keys.isEmpty()) {
            return;
        }
        boolean deferred = TransactionSynchronizationManager.isSynchronizationActive();
        Batch batch = deferred ? transactionsBatch() : new Batch();
        keys.forEach(key -> batch.hashes.add(hash(key)));
        if (!deferred) {
            batch.beforeCommit(false);
            batch.afterCommit();
        }
    }

    /** Runs a brief action at each wake-up of the key, and whenever one may have been missed. */
    public void subscribe(String key, Runnable action) {
        waiters.compute(hash(key), (_, known) -> {
            Set<Runnable> all = known == null ? ConcurrentHashMap.newKeySet(1) : known;
            all.add(action);
            return all;
        });
        listener.open(this);
    }

    /**
     * Returns the first thing that {@code look} finds: now, after a wake-up of the key, or at the limit. The caller is
     * authorised again after each sleep. A replica that is stopping ends the wait early.
     */
    public <T> Optional<T> await(String key, Duration limit, CallContext call, Supplier<Optional<T>> look) {
        if (!limit.isPositive()) {
            return look.get();
        }
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            throw new IllegalStateException("a call must not hold a connection while it waits");
        }
        long deadline = System.nanoTime() + limit.toNanos();
        var signal = new Semaphore(0);
        Runnable waiter = signal::release;
        subscribe(key, waiter);
        // A change between the call's authorisation and now has woken nobody.
        call.unitOfWork().refresh();
        try {
            while (true) {
                Optional<T> found = look.get();
                long left = deadline - System.nanoTime();
                if (found.isPresent() || left <= 0 || stopping) {
                    return found;
                }
                var _ = call.idle(() -> signal.tryAcquire(left, TimeUnit.NANOSECONDS));
                signal.drainPermits();
                call.reauthorize();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProblemException(ProblemCode.UNAVAILABLE, "the service is stopping; try again", e);
        } finally {
            waiters.computeIfPresent(hash(key), (_, all) -> all.remove(waiter) && all.isEmpty() ? null : all);
        }
    }

    @Override
    public void received(String payload) {
        if (!payload.startsWith(replica)) {
            List.of(payload.split(" ", -1)).forEach(this::signal);
        }
    }

    @Override
    public void connected() {
        waiters.keySet().forEach(this::signal);
    }

    /** Comes before the servers drain, which would otherwise wait for every waiting call. */
    @EventListener(ContextClosedEvent.class)
    void stop() {
        stopping = true;
        waiters.keySet().forEach(this::signal);
    }

    private void signal(String hash) {
        waiters.getOrDefault(hash, Set.of()).forEach(Runnable::run);
    }

    private static String hash(String key) {
        return Integer.toHexString(key.hashCode());
    }

    private Batch transactionsBatch() {
        for (TransactionSynchronization known : TransactionSynchronizationManager.getSynchronizations()) {
            if (known instanceof Batch batch) {
                return batch;
            }
        }
        var batch = new Batch();
        TransactionSynchronizationManager.registerSynchronization(batch);
        return batch;
    }

    private final class Batch implements TransactionSynchronization {
        private final Set<String> hashes = new HashSet<>();

        @Override
        public void beforeCommit(boolean readOnly) {
            List<@Nullable Object[]> payloads = new ArrayList<>();
            hashes.stream()
                    .gather(Gatherers.windowFixed(HASHES_PER_PAYLOAD))
                    .forEach(some -> payloads.add(new Object[] {replica + String.join(" ", some)}));
            NOTIFY.run(jdbc, payloads);
        }

        @Override
        public void afterCommit() {
            hashes.forEach(Wakeups.this::signal);
        }
    }
}
