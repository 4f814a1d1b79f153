package io.pqtrust.adapter.local;

import com.zaxxer.hikari.HikariDataSource;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.devstack.postgres.Database;
import io.pqtrust.kit.TestDatabases;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.flywaydb.core.Flyway;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The adapter's schema in a database of its own, without the service. */
public final class LocalDatabase implements AutoCloseable {
    private final HikariDataSource source = new HikariDataSource() {
        @Override
        public Connection getConnection() throws SQLException {
            return counting(super.getConnection());
        }
    };

    private final AtomicInteger roundTrips = new AtomicInteger();

    public LocalDatabase() {
        Database database = TestDatabases.create();
        source.setJdbcUrl(database.jdbcUrl());
        source.setUsername(database.username());
        source.setPassword(database.password());
        Flyway.configure().dataSource(source).load().migrate();
    }

    public JdbcClient jdbc() {
        return JdbcClient.create(source);
    }

    public TransactionTemplate transactions() {
        return new TransactionTemplate(new JdbcTransactionManager(source));
    }

    public Ledger ledger(String channel, String organisation) {
        return new LocalLedger(
                channel, organisation, 1 << 24, jdbc(), new JdbcTransactionManager(source), Clock.systemUTC());
    }

    /** How many statements and commits this work sends. */
    int roundTrips(Runnable work) {
        int before = roundTrips.get();
        work.run();
        return roundTrips.get() - before;
    }

    private Connection counting(Connection real) {
        return (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (_, method, arguments) -> {
                    if (Set.of("prepareStatement", "createStatement", "commit").contains(method.getName())) {
                        roundTrips.incrementAndGet();
                    }
                    try {
                        return method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    @Override
    public void close() {
        source.close();
    }
}
