package io.pqtrust.kit.database;

import static java.util.Objects.requireNonNull;

import io.pqtrust.kit.call.CallContext;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Group commit with optimistic concurrency. A call holds no connection while it works: its writes are collected, and
 * then commit all or none, in one transaction with those of the calls that finished at the same time. If something that
 * the call has {@link #guard guarded} changes before then, nothing of it is stored, and it is run again.
 */
@Component
public final class GroupCommit {
    /** After this many conflicts a call takes real locks, so that a stream of other calls cannot starve it. */
    public static final int OPTIMISTIC_ATTEMPTS = 5;

    private static final Duration LONGEST_PREDECESSOR_WAIT = Duration.ofSeconds(30);
    private static final Duration BACKOFF = Duration.ofMillis(5);

    /** A class of SQLSTATE. */
    private final JdbcTemplate jdbc;

    private final TransactionTemplate transactions;

    private final Coalescer<PendingWrites, Map<PendingWrites, RuntimeException>> commits =
            new Coalescer<>(this::commit);

    GroupCommit(JdbcTemplate jdbc, TransactionTemplate transactions) {
        this.jdbc = jdbc;
        this.transactions = transactions;
    }

    /** Runs work that writes by {@link #add} alone, perhaps several times, and returns once its writes have committed. */
    public <R> R together(CallContext call, Supplier<R> work) {
        for (int attempt = 0; attempt < OPTIMISTIC_ATTEMPTS; attempt++) {
            try {
                return attempt(call.unitOfWork(), work);
            } catch (ConcurrencyFailureException conflict) {
                // Otherwise one held lock would use up the attempts of all the calls that need it.
                LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(BACKOFF.toNanos() << attempt));
                call.unitOfWork().refresh();
            }
        }
        return requireNonNull(transactions.execute(_ -> work.get()));
    }

    /** Runs a statement: at the commit inside {@link #together}, and at once in an ordinary transaction. */
    public void add(CallContext call, String statement, @Nullable Object... values) {
        add(Write.of(statement, values), call);
    }

    /** The same for one row of a statement that all the calls of a batch share. Prefer it for whatever is frequent. */
    public void add(CallContext call, BulkStatement statement, @Nullable Object... values) {
        add(Write.of(statement, values), call);
    }

    private void add(Write write, CallContext call) {
        pending(call).ifPresentOrElse(pending -> pending.writes.add(write), () -> Write.runAll(jdbc, List.of(write)));
    }

    /**
     * Reads a value that must not change until the caller's writes commit. Whoever changes it must take the same lock.
     * Inside {@link #together} the lock is taken only at the commit, which reads the value again and compares. In an
     * ordinary transaction it is taken now.
     */
    public <T> T guard(DatabaseLock lock, Supplier<T> read, CallContext call) {
        Optional<PendingWrites> pending = pending(call);
        if (pending.isEmpty()) {
            lock.acquire(jdbc);
            return read.get();
        }
        T seen = read.get();
        // The value vouches for what the caller reads next, so no cache may be older than it.
        call.unitOfWork().refresh();
        pending.get().guards.add(() -> lock.tryAcquire(jdbc) && seen.equals(read.get()));
        return seen;
    }

    /** Whether the call's writes and guards wait for its commit. Otherwise it runs in a transaction, and holds its locks. */
    public static boolean isOptimistic(CallContext call) {
        return pending(call).isPresent();
    }

    /**
     * Has an {@link #isOptimistic optimistic} attempt commit behind another, as when they use consecutive numbers. Both may
     * share a transaction. Returns what the next attempt is to follow.
     *
     * @param ifAborted runs if this attempt does not commit
     */
    public CompletableFuture<Void> follow(CompletableFuture<Void> previous, Runnable ifAborted, CallContext call) {
        PendingWrites pending = pending(call).orElseThrow();
        pending.predecessors.add(previous);
        pending.ifAborted.add(ifAborted);
        return pending.queued;
    }

    /** Lets the call read what it has added, through {@link #uncommitted}. */
    public void remember(Object key, Object value, CallContext call) {
        pending(call).ifPresent(pending -> pending.uncommitted.put(key, value));
    }

    /** Empty in an ordinary transaction, where the database shows the caller's own writes. */
    public <T> Optional<T> uncommitted(Object key, Class<T> type, CallContext call) {
        return Optional.ofNullable(call.unitOfWork().pending)
                .map(pending -> pending.uncommitted.get(key))
                .map(type::cast);
    }

    /** Runs the action once what the caller has written so far is committed, and never if it is not. */
    public static void afterCommit(CallContext call, Runnable action) {
        PendingWrites pending = call.unitOfWork().pending;
        if (pending != null) {
            pending.afterwards.add(action);
        } else if (TransactionSynchronizationManager.isSynchronizationActive()) {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                // Spring would not call afterCommit on one that another's afterCommit registers.
                @Override
                public void afterCompletion(int status) {
                    if (status == STATUS_COMMITTED) {
                        action.run();
                    }
                }
            });
        } else {
            action.run();
        }
    }

    /** Empty in an ordinary transaction. Outside both, a write would commit alone and a guard would hold nothing. */
    private static Optional<PendingWrites> pending(CallContext call) {
        PendingWrites pending = call.unitOfWork().pending;
        if (pending == null && !TransactionSynchronizationManager.isActualTransactionActive()) {
            throw new IllegalStateException("a write or a guard needs its call's group commit, or a transaction");
        }
        return Optional.ofNullable(pending);
    }

    private <R> R attempt(UnitOfWork unit, Supplier<R> work) {
        var pending = new PendingWrites();
        try {
            R result;
            unit.pending = pending;
            try {
                result = work.get();
            } finally {
                unit.pending = null;
            }
            boolean empty = pending.writes.isEmpty() && pending.guards.isEmpty();
            RuntimeException failure = empty ? null : joinInOrder(pending).get(pending);
            if (failure != null) {
                throw failure;
            }
            pending.afterwards.forEach(Runnable::run);
            return result;
        } catch (RuntimeException | Error failure) {
            pending.ifAborted.forEach(Runnable::run);
            throw failure;
        } finally {
            pending.queued.complete(null);
        }
    }

    private Map<PendingWrites, RuntimeException> joinInOrder(PendingWrites pending) {
        for (CompletableFuture<Void> previous : pending.predecessors) {
            previous.completeOnTimeout(null, LONGEST_PREDECESSOR_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
        return commits.join(pending, () -> pending.queued.complete(null));
    }

    /** Returns each call that failed. A statement that fails has stored nothing, so its calls are tried again singly. */
    private Map<PendingWrites, RuntimeException> commit(List<PendingWrites> calls) {
        try {
            return requireNonNull(transactions.execute(_ -> write(calls)));
        } catch (RuntimeException failure) {
            boolean singly = calls.size() > 1 && isRefusal(failure);
            Map<PendingWrites, RuntimeException> failures = new HashMap<>();
            calls.forEach(call -> failures.putAll(singly ? commit(List.of(call)) : Map.of(call, failure)));
            return failures;
        }
    }

    /** Whether the server has rolled back. If it lost the connection or is stopping, the commit may have taken place. */
    private static boolean isRefusal(RuntimeException failure) {
        return failure instanceof DataAccessException
                && failure.getCause() instanceof SQLException cause
                && cause.getSQLState() != null
                && !cause.getSQLState().matches("(08|57P).*");
    }

    /**
     * Calls without guards share their statements. The others follow one by one, so that each one's guards see all writes
     * before it. The commit goes in the round trip of the last writes.
     */
    private Map<PendingWrites, RuntimeException> write(List<PendingWrites> calls) {
        List<Write> unsent = Write.merge(calls.stream()
                .filter(call -> call.guards.isEmpty())
                .flatMap(call -> call.writes.stream())
                .toList());
        Map<PendingWrites, RuntimeException> conflicts = new HashMap<>();
        for (PendingWrites call : calls) {
            if (call.guards.isEmpty()) {
                continue;
            }
            Write.runAll(jdbc, unsent);
            unsent.clear();
            if (call.guards.stream().allMatch(BooleanSupplier::getAsBoolean)) {
                unsent.addAll(call.writes);
            } else {
                conflicts.put(call, new OptimisticLockingFailureException("a guarded value has changed"));
            }
        }
        unsent.add(Write.COMMIT);
        Write.runAll(jdbc, unsent);
        return conflicts;
    }
}
