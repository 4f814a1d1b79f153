package io.pqtrust.kit.database;

import static io.pqtrust.kit.AccessFixture.list;
import static io.pqtrust.kit.AccessFixture.mint;
import static io.pqtrust.kit.AccessFixture.token;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.access.v1.OperatorToken;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.kit.AccessFixture;
import io.pqtrust.kit.TestService;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A trigger has PostgreSQL raise each condition. The fault suite fills a real disk. */
class DatabaseOutageTest {
    private static final TestService SERVICE = AccessFixture.service();

    @BeforeAll
    static void start() {
        SERVICE.start();
    }

    @AfterAll
    static void stop() {
        SERVICE.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            disk_full                 | IMMEDIATE | UNAVAILABLE | database is full
            disk_full                 | DEFERRED  | UNAVAILABLE | database is full
            out_of_memory             | IMMEDIATE | UNAVAILABLE | out of memory
            read_only_sql_transaction | IMMEDIATE | UNAVAILABLE | read-only
            io_error                  | DEFERRED  | UNAVAILABLE | cannot read or write its disk
            cannot_connect_now        | IMMEDIATE | UNAVAILABLE | recovering from a crash
            connection_failure        | DEFERRED  | UNAVAILABLE | cannot reach its database
            connection_failure        | IMMEDIATE | UNAVAILABLE | write-ahead log is full
            division_by_zero          | IMMEDIATE | INTERNAL    | incident
            """)
    void a_write_that_fails_at_its_statement_or_its_commit_names_the_cause(
            String condition, String when, ProblemCode code, String cause) {
        SERVICE.jdbc().sql("""
                CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE %s; END';
                CREATE CONSTRAINT TRIGGER fail AFTER INSERT ON kit.tokens
                    DEFERRABLE INITIALLY %s FOR EACH ROW EXECUTE FUNCTION fail()""".formatted(condition, when)).update();
        try {
            assertRefused(code, cause, () -> mint(SERVICE, token("lost", Role.ROLE_AUDITOR), SERVICE.adminToken()));
            assertThat(list(SERVICE, SERVICE.adminToken()))
                    .extracting(OperatorToken::getName)
                    .isNotEmpty()
                    .doesNotContain("lost");
        } finally {
            SERVICE.jdbc().sql("DROP FUNCTION fail CASCADE").update();
        }
    }
}
