package io.pqtrust.kit.database;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Tells a call whether what the replica remembers is still what the database holds. That takes one read, which starts
 * after the call did, so a change that was acknowledged anywhere holds for every later call everywhere.
 */
@Component
public final class Revisions {
    /** Tokens, trust lists, and whatever else an operator sets. */
    public static final String RULES = "rules";

    /** A call that has stalled for this long, as on a slow upload, asks again. */
    private static final Duration LONGEST_USE = Duration.ofMillis(100);

    /** After a restart or a restore the data may be an older copy with the same revisions, so nothing is remembered across one. */
    private static final String READ = """
            SELECT subject, concat_ws(' ', revision, extract(epoch FROM pg_postmaster_start_time()), pg_relation_filenode(tableoid),
                                      (SELECT oid FROM pg_database WHERE datname = current_database()))
            FROM kit.revisions""";

    private final JdbcClient jdbc;
    private final Coalescer<Call, Map<String, String>> reads = new Coalescer<>(_ -> read());
    private final ScopedValue<Call> current = ScopedValue.newInstance();

    private static final class Call {
        private @Nullable Map<String, String> revisions;
        private long readAt;
    }

    Revisions(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** A cache of values that depend on this subject of {@code kit.revisions}, and on nothing else that can change. */
    public <K, V> RevisionCache<K, V> cache(String subject) {
        return new RevisionCache<>(() -> of(subject));
    }

    /** Runs a call, in which the caches answer. Anywhere else they read the database. */
    public <R> R during(Supplier<R> call) {
        return ScopedValue.where(current, new Call()).call(call::get);
    }

    /** Makes the call read the revisions again before it next uses a cache. */
    void refresh() {
        if (current.isBound()) {
            current.get().revisions = null;
        }
    }

    /** A transaction must see its own writes, and what happened while it waited for a lock, so it gets none. */
    private Optional<String> of(String subject) {
        if (!current.isBound() || TransactionSynchronizationManager.isActualTransactionActive()) {
            return Optional.empty();
        }
        Call call = current.get();
        if (call.revisions == null || System.nanoTime() - call.readAt > LONGEST_USE.toNanos()) {
            call.revisions = reads.join(call);
            call.readAt = System.nanoTime();
        }
        return Optional.ofNullable(call.revisions.get(subject));
    }

    private Map<String, String> read() {
        Map<String, String> revisions = new HashMap<>();
        jdbc.sql(READ).query(row -> {
            revisions.put(row.getString(1), row.getString(2));
        });
        return revisions;
    }
}
