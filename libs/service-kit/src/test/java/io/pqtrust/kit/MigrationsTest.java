package io.pqtrust.kit;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.pqtrust.devstack.postgres.Database;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MigrationsTest {

    @Test
    void a_migration_may_outlast_the_socket_timeout_which_holds_again_afterwards(@TempDir Path dir) throws Exception {
        Files.writeString(dir.resolve("V1__slow.sql"), "SELECT pg_sleep(3)");
        Database database = TestDatabases.create();
        try (var pool = new HikariDataSource()) {
            pool.setJdbcUrl(database.jdbcUrl());
            pool.setUsername(database.username());
            pool.setPassword(database.password());
            pool.setMaximumPoolSize(2);
            pool.addDataSourceProperty("socketTimeout", "2");
            Flyway schema = Flyway.configure()
                    .dataSource(pool)
                    .locations("filesystem:" + dir)
                    .load();

            Migrations.apply(schema);

            assertThat(schema.info().applied()).hasSize(1);
            try (Connection first = pool.getConnection();
                    Connection second = pool.getConnection()) {
                assertThat(first.getNetworkTimeout())
                        .isEqualTo(second.getNetworkTimeout())
                        .isEqualTo(2000);
            }
        }
    }
}
