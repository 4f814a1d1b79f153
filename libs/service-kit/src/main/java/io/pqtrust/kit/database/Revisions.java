package io.pqtrust.kit.database;

import io.pqtrust.kit.call.CallContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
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
    private final Coalescer<UnitOfWork, Map<String, String>> reads = new Coalescer<>(_ -> read());

    Revisions(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** A cache of values that depend on this subject of {@code kit.revisions}, and on nothing else that can change. */
    public <K, V> RevisionCache<K, V> cache(String subject) {
        return new RevisionCache<>(call -> of(subject, call));
    }

    /**
     * The subject's revision, as of some moment in this call. It is empty where no cache may be used: in background work,
     * and in a transaction, which must see its own writes and what happened while it waited for a lock.
     */
    public Optional<String> of(String subject, CallContext call) {
        UnitOfWork unit = call.unitOfWork();
        if (!unit.cached || TransactionSynchronizationManager.isActualTransactionActive()) {
            return Optional.empty();
        }
        if (unit.revisions == null || System.nanoTime() - unit.revisionsReadAt > LONGEST_USE.toNanos()) {
            unit.revisions = reads.join(unit);
            unit.revisionsReadAt = System.nanoTime();
        }
        return Optional.ofNullable(unit.revisions.get(subject));
    }

    private Map<String, String> read() {
        Map<String, String> revisions = new HashMap<>();
        jdbc.sql(READ).query(row -> {
            revisions.put(row.getString(1), row.getString(2));
        });
        return revisions;
    }
}
