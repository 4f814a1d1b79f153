package io.pqtrust.kit;

import static io.pqtrust.api.ProblemCode.INVALID_TOKEN;
import static io.pqtrust.api.ProblemCode.POLICY_VIOLATION;
import static io.pqtrust.api.access.v1.MasterKeyStatus.MASTER_KEY_STATUS_IN_USE;
import static io.pqtrust.api.access.v1.MasterKeyStatus.MASTER_KEY_STATUS_RETIRED;
import static io.pqtrust.api.access.v1.MasterKeyStatus.MASTER_KEY_STATUS_UNUSED;
import static io.pqtrust.api.access.v1.Role.ROLE_ADMIN;
import static io.pqtrust.kit.AccessFixture.list;
import static io.pqtrust.kit.AccessFixture.mint;
import static io.pqtrust.kit.AccessFixture.revokeAlone;
import static io.pqtrust.kit.AccessFixture.service;
import static io.pqtrust.kit.AccessFixture.token;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.access.v1.ListMasterKeysRequest;
import io.pqtrust.api.access.v1.MasterKey;
import io.pqtrust.api.access.v1.MasterKeyServiceGrpc;
import io.pqtrust.api.access.v1.RetireMasterKeyRequest;
import io.pqtrust.crypto.Secret;
import io.pqtrust.kit.auth.BearerToken;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.sealing.Sealer;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Changes of secrets, as docs/operating/access.md has an operator make them. */
@Tag("slow")
class ReplicasTest {
    private static final String MASTER = "pqtrust.master-key";
    private static final String PREVIOUS = "pqtrust.previous-master-key";

    @Test
    void a_rollback_starts_after_a_minor_migration_and_not_after_a_major_one() {
        try (TestService running = service().start();
                TestService earlier = running.replica()) {
            String newest = running.jdbc()
                    .sql("SELECT version FROM kit.flyway_schema_history ORDER BY installed_rank DESC LIMIT 1")
                    .query(String.class)
                    .single();
            String migrated = """
                    INSERT INTO kit.flyway_schema_history
                        (installed_rank, version, description, type, script, installed_by, execution_time, success)
                    VALUES (?, ?, 'later', 'SQL', 'later.sql', 'a later release', 0, true)""";

            running.jdbc().sql(migrated).params(1000, newest + ".1").update();
            assertThat(keys(earlier.start())).hasSize(1);
            earlier.close();

            running.jdbc().sql(migrated).params(1001, "1000").update();
            assertDoesNotStart(earlier, "The database has format version 1000");
        }
    }

    @Test
    void the_master_key_rotates_while_a_replica_always_serves() {
        String old = newKey();
        String next = newKey();
        Secret secret = Secret.random();
        try (TestService first = service().with(MASTER, old).start();
                TestService second = first.replica().with(MASTER, next)) {
            byte[] sealedBefore = first.bean(Sealer.class).seal("row", secret, CallContext.internal());
            String oldId = keys(first).getFirst().getId();
            assertDoesNotStart(second, "The master key is wrong");
            assertDoesNotStart(second.with(PREVIOUS, newKey()), "nor is the previous one");
            assertThat(keys(first)).hasSize(1);

            second.with(PREVIOUS, old).start();
            assertThat(second.bean(Sealer.class).open("row", sealedBefore)).isEqualTo(secret);
            assertThat(first.bean(Sealer.class)
                            .open("row", second.bean(Sealer.class).seal("row", secret, CallContext.internal())))
                    .isEqualTo(secret);
            assertRefused(POLICY_VIOLATION, "still runs", () -> retire(second, oldId));

            // A replica that crashes in the middle comes back with the settings that it had.
            first.close();
            assertThat(first.start().bean(Sealer.class).open("row", sealedBefore))
                    .isEqualTo(secret);

            first.close();
            second.clock().advance(Duration.ofSeconds(30));
            assertThat(keys(second))
                    .extracting(MasterKey::getStatus)
                    .containsExactly(MASTER_KEY_STATUS_UNUSED, MASTER_KEY_STATUS_IN_USE);
            assertRefused(
                    POLICY_VIOLATION,
                    "still runs",
                    () -> retire(second, keys(second).getLast().getId()));
            assertThat(retire(second, oldId).getStatus()).isEqualTo(MASTER_KEY_STATUS_RETIRED);
            assertThat(retire(second, oldId)).isEqualTo(keys(second).getFirst());

            assertThat(second.jdbc()
                            .sql("SELECT count(data_key) FROM kit.master_keys")
                            .query(Long.class)
                            .single())
                    .isOne();
            assertDoesNotStart(first.with(PREVIOUS, next), "has been retired");
            assertThat(first.with(MASTER, next)
                            .with(PREVIOUS, "")
                            .start()
                            .bean(Sealer.class)
                            .open("row", sealedBefore))
                    .isEqualTo(secret);
        }
    }

    @Test
    void the_first_token_stays_revoked_on_every_replica_until_the_setting_changes() {
        try (TestService first = service().start();
                TestService second = first.replica()) {
            String successor = mint(first, token("successor", ROLE_ADMIN), first.adminToken())
                    .getToken();
            revokeAlone(first, "bootstrap", successor);

            second.start();
            assertRefused(INVALID_TOKEN, "bootstrap was revoked", () -> list(second, first.adminToken()));

            second.close();
            second.with("pqtrust.admin-token", BearerToken.random("").reveal()).start();
            assertThat(list(first, second.adminToken())).hasSize(2);
            assertRefused(INVALID_TOKEN, "unknown", () -> list(first, first.adminToken()));

            // As when a deployment is rolled back to its earlier settings.
            first.close();
            assertRefused(INVALID_TOKEN, "unknown", () -> list(first.start(), first.adminToken()));
        }
    }

    @Test
    void a_restore_revokes_every_token_and_a_new_first_token_lets_the_operator_in() {
        try (TestService service = service().start()) {
            String before = mint(service, token("before", ROLE_ADMIN), service.adminToken())
                    .getToken();
            service.jdbc().sql("VACUUM FULL kit.restore_marker").update();
            service.close();
            assertThat(list(service.start(), before)).hasSize(2);

            // Loading a dump writes the same rows anew.
            service.jdbc()
                    .sql(
                            "WITH dumped AS (DELETE FROM kit.restore_marker RETURNING *) INSERT INTO kit.restore_marker TABLE dumped")
                    .update();
            service.close();
            service.start();
            assertRefused(INVALID_TOKEN, "before was revoked", () -> list(service, before));
            assertRefused(INVALID_TOKEN, "new PQTRUST_ADMIN_TOKEN", () -> list(service, service.adminToken()));
        }
    }

    @Test
    void a_restore_that_the_operator_declares_is_acted_on_once() {
        try (TestService service = service().start()) {
            String before = mint(service, token("before", ROLE_ADMIN), service.adminToken())
                    .getToken();
            service.close();

            service.with("pqtrust.restore-id", "friday")
                    .with("pqtrust.admin-token", BearerToken.random("").reveal())
                    .start();
            String after = mint(service, token("after", ROLE_ADMIN), service.adminToken())
                    .getToken();
            service.close();
            service.start();

            assertRefused(INVALID_TOKEN, "before was revoked", () -> list(service, before));
            assertThat(list(service, after)).hasSize(3);
        }
    }

    private static void assertDoesNotStart(TestService service, String cause) {
        assertThatThrownBy(service::start)
                .rootCause()
                .isInstanceOf(StartupException.class)
                .hasMessageContaining(cause);
    }

    private static List<MasterKey> keys(TestService service) {
        return service.call(MasterKeyServiceGrpc.getListMasterKeysMethod(), ListMasterKeysRequest.getDefaultInstance())
                .getKeysList();
    }

    private static MasterKey retire(TestService service, String id) {
        return service.call(
                MasterKeyServiceGrpc.getRetireMasterKeyMethod(),
                RetireMasterKeyRequest.newBuilder().setId(id).build());
    }

    private static String newKey() {
        return Base64.getEncoder().encodeToString(Secret.random().reveal());
    }
}
