package io.pqtrust.devstack.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.process.Supervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresTest {
    private static final int PORT = FreePorts.find();

    @TempDir
    static Path shared;

    private static Postgres postgres;

    @BeforeAll
    static void start() {
        postgres = Postgres.start(shared.resolve("with space"), PORT);
    }

    @AfterAll
    static void stop() {
        postgres.close();
    }

    @ParameterizedTest
    @CsvSource({
        "fsync, on",
        "synchronous_commit, on",
        "full_page_writes, on",
        "listen_addresses, 127.0.0.1",
        "server_encoding, UTF8"
    })
    void it_is_durable_and_local(String setting, String value) throws SQLException {
        assertThat(query(postgres.database("one"), "SHOW " + setting)).isEqualTo(value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"one", "postgres"})
    void every_role_needs_its_password(String role) {
        String url = postgres.database("one").jdbcUrl();

        assertThatThrownBy(() -> query(new Database(url, role, "wrong"), "SELECT 1"))
                .hasMessageContaining("password authentication failed");
        assertThatThrownBy(() -> query(new Database(url, role, ""), "SELECT 1")).hasMessageContaining("SCRAM");
    }

    @Test
    void a_role_cannot_enter_another_database() {
        Database one = postgres.database("one");
        Database intruder = new Database(postgres.database("ca-service").jdbcUrl(), one.username(), one.password());

        assertThatThrownBy(() -> query(intruder, "SELECT 1")).hasMessageContaining("permission denied");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a\"b", "../a", "postgres", "template1"})
    void an_unsafe_database_name_is_refused(String name) {
        assertThatIllegalArgumentException().isThrownBy(() -> postgres.database(name));
    }

    @Test
    void a_second_server_is_kept_out_of_the_directory() throws SQLException {
        assertThatThrownBy(() -> Postgres.start(shared.resolve("with space"), PORT + 1))
                .isInstanceOf(DevStackException.class)
                .hasMessageContaining("already running");
        assertThat(query(postgres.database("one"), "SELECT 1")).isEqualTo("1");
    }

    @Test
    void data_survives_a_kill_an_orphan_and_a_change_of_port(@TempDir Path dir) throws Exception {
        Supervisor first = new Supervisor(dir, message -> {});
        Database before;
        try (Postgres killed = Postgres.start(dir, PORT + 2, first)) {
            before = killed.database("kept");
            query(before, "CREATE TABLE notes AS SELECT 'still here' AS note");
            ProcessHandle server = server(dir);
            server.destroyForcibly();
            first.await("its end", Duration.ofMinutes(1), () -> !server.isAlive());
            first.await("a restart", Duration.ofMinutes(2), () -> answers(before));
        }

        Cluster cluster = new Cluster(dir.toRealPath(), Binaries.install(dir), OsAccount.choose());
        try (Supervisor elsewhere = new Supervisor(dir.resolve("elsewhere"), message -> {})) {
            // Never declared ready, so nothing restarts it: to the next start it is an orphan without a pid file.
            long orphan = elsewhere.start(cluster.server(PORT + 2)).pid();
            elsewhere.await("the orphan", Duration.ofMinutes(2), () -> answers(before));

            try (Postgres restarted = Postgres.start(dir, PORT + 3)) {
                Database after = restarted.database("kept");
                assertThat(query(after, "SELECT note FROM notes")).isEqualTo("still here");
                assertThat(after.password()).isEqualTo(before.password());
                assertThat(ProcessHandle.of(orphan)).isEmpty();
            }
        }
    }

    @Test
    void root_can_switch_between_its_two_accounts(@TempDir Path dir) throws SQLException {
        assumeTrue(OsAccount.choose() != OsAccount.CALLER && OsAccount.NOBODY.works(), "needs root and setpriv");
        try (Postgres asNobody = Postgres.start(dir, PORT + 4, new Supervisor(dir, message -> {}), OsAccount.NOBODY)) {
            query(asNobody.database("kept"), "CREATE TABLE notes AS SELECT 'still here' AS note");
        }
        try (Postgres again = Postgres.start(dir, PORT + 4)) {
            assertThat(query(again.database("kept"), "SELECT note FROM notes")).isEqualTo("still here");
        }
    }

    private static ProcessHandle server(Path dir) throws IOException {
        String pid = Files.readString(dir.resolve("run/postgres.pid")).strip();
        assertThat(Files.readAllLines(dir.resolve("postgres/postmaster.pid"))).startsWith(pid);
        return ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
    }

    private static boolean answers(Database database) {
        try {
            return query(database, "SELECT 1").equals("1");
        } catch (SQLException e) {
            return false;
        }
    }

    private static String query(Database database, String sql) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return "";
            }
            ResultSet rows = statement.getResultSet();
            assertThat(rows.next()).isTrue();
            return rows.getString(1);
        }
    }
}
