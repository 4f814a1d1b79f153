package io.pqtrust.kit.database;

import static io.pqtrust.kit.AccessFixture.list;
import static io.pqtrust.kit.AccessFixture.mint;
import static io.pqtrust.kit.AccessFixture.token;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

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
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** PostgreSQL's write-ahead log is on a small private tmpfs. Mounting that takes root. */
@Tag("slow")
class FullLogDiskTest {
    private final Path dir = TestDatabases.scratch("full-log");
    private final int port = FreePorts.find();

    @Test
    void every_refusal_points_at_the_disk_or_the_crash_and_the_service_goes_on_once_there_is_room() throws Exception {
        Database database;
        try (Postgres server = Postgres.start(dir, port)) {
            database = server.database("full");
        }
        Path log = dir.resolve("postgres/pg_wal");
        Path saved = Files.move(log, dir.resolve("saved-log"));
        Files.createDirectory(log);
        assumeTrue(run("mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", log), "mounting a tmpfs takes root");
        try (TestService service = AccessFixture.service()) {
            assertThat(run("cp", "-a", saved + "/.", log)).isTrue();
            try (Postgres _ = Postgres.start(dir, port)) {
                service.with("spring.datasource.url", database.jdbcUrl())
                        .with("spring.datasource.username", database.username())
                        .with("spring.datasource.password", database.password())
                        .start();
                mint(service, token("before", Role.ROLE_AUDITOR), service.adminToken());

                assertThatThrownBy(() -> service.jdbc()
                                .sql("CREATE TABLE ballast AS SELECT repeat('x', 1000) FROM generate_series(1, 200000)")
                                .update())
                        .satisfies(failure -> assertThat(DatabaseOutage.of(failure))
                                .get()
                                .isIn(DatabaseOutage.DISK_FULL, DatabaseOutage.RESTARTING, DatabaseOutage.UNREACHABLE));
                await().atMost(Duration.ofMinutes(1))
                        .untilAsserted(() -> assertThatThrownBy(() -> list(service, service.adminToken()))
                                .isInstanceOfSatisfying(ProblemException.class, problem -> {
                                    assertThat(problem.problemCode()).isEqualTo(ProblemCode.UNAVAILABLE);
                                    assertThat(problem.detail()).contains("write-ahead log is full");
                                }));
            }
            assertThat(run("mount", "-o", "remount,size=256m", log)).isTrue();
            try (Postgres _ = Postgres.start(dir, port)) {
                await().atMost(Duration.ofMinutes(1))
                        .ignoreExceptions()
                        .untilAsserted(() -> assertThat(list(service, service.adminToken()))
                                .extracting(OperatorToken::getName)
                                .contains("before"));
            }
        } finally {
            run("umount", "--lazy", log);
        }
    }

    private static boolean run(Object... command) throws Exception {
        return new ProcessBuilder(Stream.of(command).map(String::valueOf).toList())
                        .start()
                        .waitFor()
                == 0;
    }
}
