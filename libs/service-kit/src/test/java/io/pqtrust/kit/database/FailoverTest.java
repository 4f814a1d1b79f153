package io.pqtrust.kit.database;

import static io.pqtrust.kit.AccessFixture.list;
import static io.pqtrust.kit.AccessFixture.mint;
import static io.pqtrust.kit.AccessFixture.token;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.access.v1.OperatorToken;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.postgres.Database;
import io.pqtrust.devstack.postgres.Postgres;
import io.pqtrust.kit.AccessFixture;
import io.pqtrust.kit.TestDatabases;
import io.pqtrust.kit.TestService;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A primary and its streaming standby. No server closes a connection, so the service must find out by itself. */
@Tag("slow")
class FailoverTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final int firstPort = FreePorts.find();
    private final int secondPort = firstPort + 1;
    private String password;

    @Test
    void all_pooled_connections_follow_the_primary() throws Exception {
        Path first = TestDatabases.scratch("primary");
        Path second = TestDatabases.scratch("standby");
        Database database;
        try (Postgres primary = Postgres.start(first, firstPort)) {
            database = primary.database("failover");
        }
        password = Files.readString(first.resolve("secrets/postgres.database-password"))
                .strip();
        assertThat(new ProcessBuilder("cp", "-a", first + "/.", second.toString())
                        .start()
                        .waitFor())
                .isZero();
        Files.createFile(second.resolve("postgres/standby.signal"));
        Files.writeString(
                second.resolve("postgres/postgresql.auto.conf"),
                "primary_conninfo = 'host=127.0.0.1 port=%d user=postgres password=%s'%n"
                        .formatted(firstPort, password),
                StandardOpenOption.APPEND);

        try (Postgres _ = Postgres.start(first, firstPort);
                Postgres _ = Postgres.start(second, secondPort);
                TestService service = AccessFixture.service()) {
            // The standby comes first.
            service.with(
                            "spring.datasource.url",
                            "jdbc:postgresql://127.0.0.1:%d,127.0.0.1:%d/failover".formatted(secondPort, firstPort))
                    .with("spring.datasource.username", database.username())
                    .with("spring.datasource.password", database.password())
                    .with("spring.datasource.hikari.minimum-idle", "8")
                    .start();
            mint(service, token("before", Role.ROLE_AUDITOR), service.adminToken());

            run(firstPort, "ALTER SYSTEM SET default_transaction_read_only = on");
            run(firstPort, "SELECT pg_reload_conf()");
            await().atMost(PATIENCE)
                    .until(() -> run(firstPort, "SHOW transaction_read_only").equals("on"));
            String written = run(firstPort, "SELECT pg_current_wal_lsn()");
            await().atMost(PATIENCE)
                    .until(() -> run(secondPort, "SELECT pg_last_wal_replay_lsn() >= '" + written + "'")
                            .equals("t"));
            run(secondPort, "SELECT pg_promote()");

            await().atMost(PATIENCE)
                    .ignoreExceptionsMatching(failure -> failure instanceof ProblemException problem
                            && problem.problemCode() == ProblemCode.UNAVAILABLE)
                    .untilAsserted(() -> mint(service, token("after", Role.ROLE_AUDITOR), service.adminToken()));

            assertThat(list(service, service.adminToken()))
                    .extracting(OperatorToken::getName)
                    .contains("before", "after");
            await().atMost(PATIENCE)
                    .until(() -> run(firstPort, "SELECT count(*) FROM pg_stat_activity WHERE usename = 'failover'")
                            .equals("0"));
        }
    }

    /** As the superuser. Returns the first value of the result, if there is one. */
    private String run(int port, String sql) throws SQLException {
        try (Connection connection = new Database(
                                "jdbc:postgresql://127.0.0.1:" + port + "/postgres", "postgres", password)
                        .connect();
                Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return "";
            }
            ResultSet rows = statement.getResultSet();
            rows.next();
            return rows.getString(1);
        }
    }
}
