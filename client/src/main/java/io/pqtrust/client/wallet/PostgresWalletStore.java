package io.pqtrust.client.wallet;

import io.pqtrust.api.Arguments;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;

/**
 * Keeps wallets in PostgreSQL, where any number of replicas may share them. It creates its tables at its first use,
 * unless they exist. A deleted row stays in the table's files until a vacuum, and in the write-ahead log and in
 * backups for as long as those are kept.
 *
 * <p>Each call borrows one connection for one short transaction, and a lock is a lease that holds none. So a pool of any
 * size will do, as will a pooler in transaction mode.
 */
public final class PostgresWalletStore implements WalletStore {
    /** The tables, for an application that runs its own migrations. Prekeys are apart so that a dump can leave them out. */
    public static final String SCHEMA = """
            CREATE TABLE IF NOT EXISTS pqtrust_wallet_entries (
                wallet text, kind text, id text COLLATE "C", content bytea NOT NULL, PRIMARY KEY (wallet, kind, id));
            CREATE TABLE IF NOT EXISTS pqtrust_wallet_prekeys (LIKE pqtrust_wallet_entries INCLUDING ALL);
            CREATE TABLE IF NOT EXISTS pqtrust_wallet_locks (
                wallet text, kind text, holder uuid NOT NULL, expires_at timestamptz NOT NULL, PRIMARY KEY (wallet, kind));
            """;

    /** Whatever the application's defaults, a write is durable, and one that races waits its turn. */
    private static final String BEGIN = """
            SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
            SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'""";

    /** By the database's clock, so that those of the replicas do not matter. */
    private static final String LEASE_END = "clock_timestamp() + interval '10 seconds'";

    private static final int RENEWAL_SECONDS = 2;
    private static final int STATEMENT_SECONDS = 30;

    private interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private final DataSource database;
    private final ScheduledThreadPoolExecutor renewals = new ScheduledThreadPoolExecutor(1, task -> {
        var thread = new Thread(task, "pqtrust-wallet-locks");
        thread.setDaemon(true);
        return thread;
    });
    private volatile boolean hasTables;

    /** The source must give connections to the primary that are in no transaction of the application. */
    public PostgresWalletStore(DataSource database) {
        Arguments.required(database, "database");
        this.database = database;
        renewals.setKeepAliveTime(RENEWAL_SECONDS, TimeUnit.SECONDS);
        renewals.allowCoreThreadTimeOut(true);
        renewals.setRemoveOnCancelPolicy(true);
    }

    @Override
    public Optional<byte[]> read(String wallet, Kind kind, String id) throws IOException {
        return Optional.ofNullable(select(wallet, kind, "id = ?", id).get(id));
    }

    @Override
    public SortedMap<String, byte[]> list(String wallet, Kind kind, String prefix) throws IOException {
        return select(wallet, kind, "starts_with(id, ?)", prefix);
    }

    @Override
    public boolean create(String wallet, Kind kind, String id, byte[] content) throws IOException {
        String sql = "INSERT INTO " + table(kind) + " VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING";
        return update(sql, wallet, kind.name(), id, content);
    }

    @Override
    public void put(String wallet, Kind kind, Map<String, byte[]> entries) throws IOException {
        String sql = "INSERT INTO " + table(kind)
                + " VALUES (?, ?, ?, ?) ON CONFLICT (wallet, kind, id) DO UPDATE SET content = excluded.content";
        write(connection -> {
            try (PreparedStatement insert = prepare(connection, sql, wallet, kind.name())) {
                // In one order, so that two calls cannot deadlock.
                for (Map.Entry<String, byte[]> entry : new TreeMap<>(entries).entrySet()) {
                    insert.setString(3, entry.getKey());
                    insert.setBytes(4, entry.getValue());
                    insert.addBatch();
                }
                return insert.executeBatch();
            }
        });
    }

    @Override
    public boolean replace(String wallet, Kind kind, String id, byte[] expected, byte[] content) throws IOException {
        String sql =
                "UPDATE " + table(kind) + " SET content = ? WHERE wallet = ? AND kind = ? AND id = ? AND content = ?";
        return update(sql, content, wallet, kind.name(), id, expected);
    }

    @Override
    public void delete(String wallet, Kind kind, Collection<String> ids) throws IOException {
        String sql = "DELETE FROM " + table(kind) + " WHERE wallet = ? AND kind = ? AND id = ANY (?)";
        write(connection -> {
            try (PreparedStatement delete =
                    prepare(connection, sql, wallet, kind.name(), connection.createArrayOf("text", ids.toArray()))) {
                return delete.executeUpdate();
            }
        });
    }

    @Override
    public Optional<Lock> tryLock(String wallet, Kind kind) throws IOException {
        Object[] lease = {wallet, kind.name(), UUID.randomUUID()};
        String take = "INSERT INTO pqtrust_wallet_locks AS held VALUES (?, ?, ?, " + LEASE_END + ")"
                + " ON CONFLICT (wallet, kind) DO UPDATE SET holder = excluded.holder, expires_at = excluded.expires_at"
                + " WHERE held.expires_at < clock_timestamp()";
        if (!update(take, lease)) {
            return Optional.empty();
        }
        Future<?> renewal = renewals.scheduleWithFixedDelay(
                () -> changeLease("UPDATE pqtrust_wallet_locks SET expires_at = " + LEASE_END, lease),
                RENEWAL_SECONDS,
                RENEWAL_SECONDS,
                TimeUnit.SECONDS);
        return Optional.of(() -> {
            renewal.cancel(false);
            changeLease("DELETE FROM pqtrust_wallet_locks", lease);
        });
    }

    private void changeLease(String sql, Object[] lease) {
        try {
            update(sql + " WHERE wallet = ? AND kind = ? AND holder = ?", lease);
        } catch (IOException unreachable) {
            // The lease lapses by itself, as that of a killed process does.
        }
    }

    private static String table(Kind kind) {
        return switch (kind) {
            case ONE_TIME_PREKEY, FALLBACK_PREKEY, PREKEY_REPLACEMENT -> "pqtrust_wallet_prekeys";
            case WALLET, RECEIVED_KEY, VAULT_KEY, SPENT_CREDENTIAL -> "pqtrust_wallet_entries";
        };
    }

    private SortedMap<String, byte[]> select(String wallet, Kind kind, String condition, String value)
            throws IOException {
        String sql = "SELECT id, content FROM " + table(kind) + " WHERE wallet = ? AND kind = ? AND " + condition;
        return connected(connection -> {
            SortedMap<String, byte[]> entries = new TreeMap<>();
            try (PreparedStatement select = prepare(connection, sql, wallet, kind.name(), value);
                    ResultSet rows = select.executeQuery()) {
                while (rows.next()) {
                    entries.put(rows.getString("id"), rows.getBytes("content"));
                }
            }
            return entries;
        });
    }

    /** Whether it changed a row. */
    private boolean update(String sql, Object... values) throws IOException {
        return write(connection -> {
            try (PreparedStatement update = prepare(connection, sql, values)) {
                return update.executeUpdate() > 0;
            }
        });
    }

    private <T> T write(Work<T> work) throws IOException {
        return connected(connection -> inTransaction(connection, work));
    }

    /** Lends a connection that commits each statement, and gives it back as it was. */
    private <T> T connected(Work<T> work) throws IOException {
        try (Connection connection = database.getConnection()) {
            boolean autoCommit = connection.getAutoCommit();
            connection.setAutoCommit(true);
            if (!hasTables) {
                hasTables = inTransaction(connection, PostgresWalletStore::createTables);
            }
            T result = work.run(connection);
            connection.setAutoCommit(autoCommit);
            return result;
        } catch (SQLException e) {
            // A batch's own message quotes its values.
            SQLException cause = e.getNextException() == null ? e : e.getNextException();
            throw new IOException(cause.getMessage(), cause);
        }
    }

    private static <T> T inTransaction(Connection connection, Work<T> work) throws SQLException {
        connection.setAutoCommit(false);
        try (Statement begin = connection.createStatement()) {
            begin.execute(BEGIN);
            T result = work.run(connection);
            connection.commit();
            connection.setAutoCommit(true);
            return result;
        } catch (SQLException e) {
            if (!connection.isClosed()) {
                connection.rollback();
            }
            throw e;
        }
    }

    /** Looks first, since even IF NOT EXISTS needs the right to create. */
    private static boolean createTables(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            try (ResultSet found =
                    statement.executeQuery("SELECT WHERE to_regclass('pqtrust_wallet_locks') IS NOT NULL")) {
                if (found.next()) {
                    return true;
                }
            }
            statement.execute("SELECT pg_advisory_xact_lock(hashtext('pqtrust_wallet_entries'))");
            statement.execute(SCHEMA);
            return true;
        }
    }

    private static PreparedStatement prepare(Connection connection, String sql, Object... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        statement.setQueryTimeout(STATEMENT_SECONDS);
        for (int index = 0; index < values.length; index++) {
            statement.setObject(index + 1, values[index]);
        }
        return statement;
    }

    @Override
    public String toString() {
        return "the database";
    }
}
