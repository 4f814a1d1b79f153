package io.pqtrust.kit.database;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Group commit. A call that only adds rows holds no connection while it works. Its rows then commit all or none, in one
 * transaction with those of the calls that finished beside it, before any of them is answered.
 */
@Component
public final class GroupCommit {
    private static final ScopedValue<Pending> PENDING = ScopedValue.newInstance();

    private final JdbcTemplate jdbc;
    private final TransactionTemplate transactions;
    private final Coalescer<Pending, Map<Pending, RuntimeException>> commits = new Coalescer<>(this::commit);

    private static final class Pending {
        private final List<Row> rows = new ArrayList<>();
        private final List<Runnable> afterwards = new ArrayList<>();
    }

    private record Row(String statement, List<@Nullable Object> values) {}

    GroupCommit(JdbcTemplate jdbc, TransactionTemplate transactions) {
        this.jdbc = jdbc;
        this.transactions = transactions;
    }

    /** Runs a call that writes by {@link #add} alone, and never reads what it added. Returns once that has committed. */
    public <R> R together(Supplier<R> call) {
        var pending = new Pending();
        R result = ScopedValue.where(PENDING, pending).call(call::get);
        RuntimeException failure = commits.join(pending).get(pending);
        if (failure != null) {
            throw failure;
        }
        pending.afterwards.forEach(Runnable::run);
        return result;
    }

    /** Inserts a row: with its call's others inside {@link #together}, and at once anywhere else. */
    public void add(String statement, @Nullable Object... values) {
        if (PENDING.isBound()) {
            PENDING.get().rows.add(new Row(statement, Arrays.asList(values)));
        } else {
            jdbc.update(statement, values);
        }
    }

    /** Whether rows that are added now commit all or none. */
    public static boolean areAtomic() {
        return PENDING.isBound() || TransactionSynchronizationManager.isActualTransactionActive();
    }

    /** Runs the action once what the caller has written so far is committed, and never if it is not. */
    public static void afterCommit(Runnable action) {
        if (PENDING.isBound()) {
            PENDING.get().afterwards.add(action);
        } else if (TransactionSynchronizationManager.isSynchronizationActive()) {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    action.run();
                }
            });
        } else {
            action.run();
        }
    }

    /** Returns each call that failed. A statement that fails has stored nothing, so its calls are tried again singly. */
    private Map<Pending, RuntimeException> commit(List<Pending> calls) {
        var written = new AtomicBoolean();
        try {
            transactions.executeWithoutResult(_ -> {
                write(calls);
                written.set(true);
            });
            return Map.of();
        } catch (RuntimeException failure) {
            boolean singly = calls.size() > 1 && !written.get() && failure instanceof DataAccessException;
            Map<Pending, RuntimeException> failures = new HashMap<>();
            calls.forEach(call -> failures.putAll(singly ? commit(List.of(call)) : Map.of(call, failure)));
            return failures;
        }
    }

    private void write(List<Pending> calls) {
        Map<String, List<@Nullable Object[]>> batches = new LinkedHashMap<>();
        for (Pending call : calls) {
            call.rows.forEach(row -> batches.computeIfAbsent(row.statement(), _ -> new ArrayList<>())
                    .add(row.values().toArray()));
        }
        batches.forEach(jdbc::batchUpdate);
    }
}
