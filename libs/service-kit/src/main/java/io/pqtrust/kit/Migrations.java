package io.pqtrust.kit;

import io.pqtrust.api.Formats;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationInfo;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/**
 * Brings a schema up to date, unless a later release has taken it beyond this one. A schema's version is the whole part
 * of its newest migration's. One that earlier releases can live with is numbered after the point, and so allows a rollback.
 */
final class Migrations {
    private Migrations() {}

    static void apply(Flyway schema) {
        MigrationInfo[] all = schema.info().all();
        int stored = version(all, migration -> migration.getState().isApplied());
        int known = version(all, migration -> migration.getState().isResolved());
        if (Formats.isLater(stored, known)) {
            throw new StartupException(
                    Formats.later("The database", stored, known),
                    "Start the release that last ran on it, or a later one.");
        }
        // A migration may build an index for minutes, and its connection is silent meanwhile.
        Flyway.configure()
                .configuration(schema.getConfiguration())
                .dataSource(withoutSocketTimeout(schema.getConfiguration().getDataSource()))
                .load()
                .migrate();
    }

    /** The pool restores the timeout when it gets a connection back. */
    private static DataSource withoutSocketTimeout(DataSource pool) {
        return new DelegatingDataSource(pool) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection connection = super.getConnection();
                connection.setNetworkTimeout(Runnable::run, 0);
                return connection;
            }
        };
    }

    private static int version(MigrationInfo[] all, Predicate<MigrationInfo> counts) {
        return Stream.of(all)
                .filter(counts.and(MigrationInfo::isVersioned))
                .mapToInt(migration -> migration.getVersion().getMajor().intValueExact())
                .max()
                .orElse(0);
    }
}
