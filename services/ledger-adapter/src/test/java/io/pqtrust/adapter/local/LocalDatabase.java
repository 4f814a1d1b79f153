package io.pqtrust.adapter.local;

import com.zaxxer.hikari.HikariDataSource;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.devstack.postgres.Database;
import io.pqtrust.kit.TestDatabases;
import java.time.Clock;
import org.flywaydb.core.Flyway;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The adapter's schema in a database of its own, without the service. */
public final class LocalDatabase implements AutoCloseable {
    private final HikariDataSource source = new HikariDataSource();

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
        return new LocalLedger(channel, organisation, jdbc(), new JdbcTransactionManager(source), Clock.systemUTC());
    }

    @Override
    public void close() {
        source.close();
    }
}
