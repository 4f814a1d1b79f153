package io.pqtrust.kit.database;

import com.zaxxer.hikari.HikariDataSource;
import io.pqtrust.kit.Worker;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.stereotype.Component;

/** Hears other replicas' {@link Wakeups}, on a connection outside the pool. It connects once something waits. */
@Component
final class WakeupListener extends Worker {
    static final String CHANNEL = "pqtrust_wakeups";

    /** After so long a silence, the connection is tested. */
    private static final Duration QUIET = Duration.ofSeconds(10);

    interface Receiver {
        void received(String payload);

        /** Anything may have been sent while nobody listened. */
        void connected();
    }

    private final HikariDataSource pool;
    private volatile @Nullable Receiver receiver;
    private volatile @Nullable Connection connection;
    private volatile boolean closed;

    WakeupListener(HikariDataSource pool) {
        super("wakeup-listener", QUIET);
        this.pool = pool;
    }

    void open(Receiver wanted) {
        if (receiver == null) {
            receiver = wanted;
            wake();
        }
    }

    @Override
    protected boolean step() {
        Receiver to = receiver;
        if (to == null || closed) {
            return false;
        }
        try {
            hear(to);
        } catch (SQLException e) {
            if (!closed) {
                throw new UncategorizedSQLException("Listening for other replicas", null, e);
            }
        }
        return true;
    }

    private void hear(Receiver to) throws SQLException {
        Connection listening = connection;
        if (listening == null) {
            listening = connect();
            connection = listening;
            listen(listening);
            to.connected();
            return;
        }
        PGNotification[] heard = listening.unwrap(PGConnection.class).getNotifications((int) QUIET.toMillis());
        if (heard == null || heard.length == 0) {
            listen(listening);
            return;
        }
        for (PGNotification notification : heard) {
            to.received(notification.getParameter());
        }
    }

    /** A repeat changes nothing, but fails if the server is gone or has become a standby. */
    private static void listen(Connection listening) throws SQLException {
        try (Statement statement = listening.createStatement()) {
            statement.execute("LISTEN " + CHANNEL);
        }
    }

    private Connection connect() throws SQLException {
        var properties = new Properties();
        pool.getDataSourceProperties().forEach((name, value) -> properties.put(name, value.toString()));
        Optional.ofNullable(pool.getUsername()).ifPresent(user -> properties.put("user", user));
        Optional.ofNullable(pool.getPassword()).ifPresent(password -> properties.put("password", password));
        return DriverManager.getConnection(pool.getJdbcUrl(), properties);
    }

    /** An interrupt does not end a read from a socket. */
    @EventListener(ContextClosedEvent.class)
    void close() {
        closed = true;
        release();
    }

    @Override
    protected void release() {
        Connection closing = connection;
        connection = null;
        try {
            if (closing != null) {
                closing.abort(Runnable::run);
            }
        } catch (SQLException e) {
            throw new UncategorizedSQLException("Closing the listening connection", null, e);
        }
    }
}
