package io.pqtrust.kit.database;

import org.springframework.jdbc.core.JdbcTemplate;

/** A lock in PostgreSQL, which a transaction holds until it ends. */
public final class DatabaseLock {
    private final String waiting;
    private final String trying;
    private final Object[] key;

    private DatabaseLock(String waiting, String trying, Object... key) {
        this.waiting = waiting;
        this.trying = trying;
        this.key = key;
    }

    /** The advisory lock of this name. */
    public static DatabaseLock named(String name) {
        return new DatabaseLock(
                "SELECT pg_advisory_xact_lock(hashtextextended(?, 0))",
                "SELECT WHERE pg_try_advisory_xact_lock(hashtextextended(?, 0))",
                name);
    }

    /** The lock on the row that a query selects. */
    public static DatabaseLock onRow(String query, Object... key) {
        return new DatabaseLock(query + " FOR NO KEY UPDATE", query + " FOR NO KEY UPDATE SKIP LOCKED", key);
    }

    void acquire(JdbcTemplate jdbc) {
        jdbc.queryForList(waiting, key);
    }

    /** Returns false if another transaction has the lock, or if the row is gone. */
    boolean tryAcquire(JdbcTemplate jdbc) {
        return !jdbc.queryForList(trying, key).isEmpty();
    }
}
