package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.client.audit.AuditListener;
import io.pqtrust.client.audit.AuditReport;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Serial;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import tools.jackson.databind.JsonNode;

/** Edits the stack's databases as an intruder would, and puts each row back. It runs late, to meet what others left. */
@StackTest
@Isolated
@Tag("sweep")
@Tag("ledger")
@Order(Integer.MAX_VALUE - 2)
class AuditIT {
    private final Stack stack;

    AuditIT(Stack stack) {
        this.stack = stack;
    }

    @Test
    void an_honest_stack_is_clean_even_while_it_issues() {
        stack.client()
                .enroll(
                        stack.name("child"),
                        EnrollmentOptions.of("CN=" + stack.name("Dora") + ",O=Bank A")
                                .withProfile("delegated"));
        AuditReport busy = stack.client(Protocol.GRPC).auditor().run(new AuditListener() {
            @Override
            public void stage(String name, long total) {
                anchored("private");
                stack.client()
                        .certificates()
                        .revoke(Serial.parse(issue("identity")), RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
            }
        });
        assertThat(busy.discrepancies()).isEmpty();
        assertThat(busy.statuses()).isPositive();

        JsonNode report = stack.cli().json(0, "audit");
        assertThat(report.get("certificates").longValue()).isGreaterThan(busy.certificates());
    }

    @Test
    void certificates_that_were_inserted_altered_and_deleted_are_each_named() {
        List<String> expected = new ArrayList<>();
        List<String> edits = new ArrayList<>();
        List<String> serials = new ArrayList<>();
        for (String profile : List.of("identity", "private")) {
            List<String> own = Stream.generate(() -> issue(profile)).limit(3).toList();
            own.forEach(serial -> stack.client().certificates().awaitAnchored(Serial.parse(serial)));
            String inserted = Serial.random().toString();
            edits.add("""
                    INSERT INTO certificates (serial, ref, issuer_ref, der, issuer, authority, profile, line, digest, record_id, names, algorithm, not_after)
                    SELECT '%1$s', replace(ref, serial, '%1$s'), issuer_ref, der, issuer, authority, profile, '%1$s', digest, record_id, names, algorithm, not_after
                    FROM certificates WHERE serial = '%2$s'""".formatted(inserted, own.get(0)));
            edits.add("UPDATE certificates SET der = set_byte(der, 900, get_byte(der, 900) # 1) WHERE serial = '%s'"
                    .formatted(own.get(0)));
            edits.add("UPDATE certificates SET not_after = '2001-01-01' WHERE serial = '%s'".formatted(own.get(1)));
            edits.add("DELETE FROM certificates WHERE serial = '%s'".formatted(own.get(2)));
            expected.addAll(List.of(
                    "inserted certificate " + inserted,
                    "altered certificate " + own.get(0),
                    "altered certificate " + own.get(1),
                    "deleted certificate " + own.get(2)));
            serials.addAll(own);
            serials.add(inserted);
        }
        whileEdited(Service.CA, "certificates", among("serial", serials), edits, () -> {
            List<String> named = new ArrayList<>();
            stack.cli()
                    .json(1, "audit")
                    .get("discrepancies")
                    .forEach(found -> named.add(found.get("kind").stringValue() + " "
                            + found.get("subject").stringValue()));
            assertThat(named).containsExactlyInAnyOrderElementsOf(expected);
        });
        assertThat(findings()).isEmpty();
    }

    @Test
    void a_revocation_that_was_undone_is_named_even_if_only_the_crls_columns_were_edited() {
        List<String> serials =
                Stream.of("identity", "private", "identity").map(this::issue).toList();
        for (String serial : serials) {
            stack.client()
                    .certificates()
                    .revoke(Serial.parse(serial), RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
        }
        serials.forEach(serial -> stack.client().certificates().awaitRevocationAnchored(Serial.parse(serial)));
        // A heartbeat or a CRL that was built from the edited rows would outlast the test.
        Timeouts.await("the heartbeat and the CRL")
                .until(() -> Tables.rows(stack.database(Service.CA), """
                SELECT serial FROM issuer_keys k JOIN crls ON authority = serial
                WHERE heartbeat_count < k.status_count OR crls.status_count < k.status_count""").isEmpty());
        stack.awaitSettled();

        whileEdited(
                Service.CA,
                "statuses",
                among("split_part(certificate, '/', 1)", serials),
                List.of(
                        "DELETE FROM statuses WHERE serial = '%s'".formatted(serials.get(0)),
                        "UPDATE statuses SET state = 'active' WHERE serial = '%s'".formatted(serials.get(1)),
                        "UPDATE statuses SET serial = '01' WHERE serial = '%s'".formatted(serials.get(2))),
                () -> assertThat(findings())
                        .containsExactlyInAnyOrder(
                                "deleted status 1 of certificate " + serials.get(0),
                                "altered status 1 of certificate " + serials.get(1),
                                "altered status 1 of certificate " + serials.get(2)));
    }

    @Test
    void a_digest_that_was_erased_from_its_batch_too_shows_in_the_batchs_root() {
        String batch = among(
                "encode(record_id, 'hex')",
                List.of(Records.hex(Tables.rows(
                                stack.database(Service.CA),
                                "SELECT record_id FROM certificates WHERE serial = '%s'".formatted(anchored("private")))
                        .getFirst()
                        .get("record_id"))));
        whileEdited(
                Service.CA,
                "digest_batches",
                batch,
                List.of("UPDATE digest_batches SET leaves[1] = sha256('') WHERE " + batch),
                () -> assertThat(findings()).anyMatch(found -> found.startsWith("altered digest batch ")));
    }

    @Test
    void a_self_signed_root_that_was_inserted_with_its_leaves_is_named() {
        TestAuthority root = new TestConsortium().newRoot("CN=Intruder");
        Registration leaf = root.user("Mallory").identity();

        whileEdited(
                Service.CA,
                "certificates",
                among("authority", List.of(root.certificate().serialText())),
                List.of(insertion(root.registration(), root, "ca"), insertion(leaf, root, "private")),
                () -> assertThat(findings()).containsExactly("inserted root " + root.certificate() + " (CN=Intruder)"));
    }

    @Test
    void an_edited_log_entry_breaks_its_chain() {
        anchored("identity");
        stack.client().auditLog(Service.CA).verifyChain();
        whileEdited(
                Service.CA,
                "kit.audit_log",
                "sequence = 1",
                List.of("UPDATE kit.audit_log SET actor = 'nobody' WHERE sequence = 1"),
                () -> assertThat(findings()).containsExactly("broken audit log"));
    }

    @Test
    void an_edited_or_missing_block_of_the_local_ledger_breaks_its_chain() {
        assumeFalse(stack.isOnFabric());
        anchored("identity");
        anchored("identity");
        stack.awaitSettled();
        whileEdited(
                Service.LEDGER,
                "local_blocks",
                "number IN (1, 2)",
                List.of(
                        "UPDATE local_blocks SET data = data || '\\x00' WHERE number = 1",
                        "DELETE FROM local_blocks WHERE number = 2"),
                () -> assertThat(findings()).contains("broken block 1", "broken block 2"));
    }

    /** As a digest that waits for its batch, which needs no row in the outbox. */
    private static String insertion(Registration registration, TestAuthority authority, String profile) {
        return """
        INSERT INTO certificates (serial, ref, issuer_ref, der, issuer, authority, profile, line, digest, names, algorithm, not_after)
        VALUES ('%1$s', '%2$s', '%3$s', '\\x%4$s', 'default', '%5$s', '%6$s', '%1$s', true, '', 'ML-DSA-65', '%7$s')""".formatted(
                        registration.ref().serial(),
                        registration.ref(),
                        registration.issuer(),
                        HexFormat.of().formatHex(registration.certificate().der()),
                        authority.certificate().serialText(),
                        profile,
                        registration.certificate().notAfter());
    }

    private String issue(String profile) {
        return stack.client()
                .certificates()
                .issue(IssueCertificateRequest.newBuilder()
                        .setCsr(ByteString.copyFrom(stack.request("audited").der()))
                        .setProfile(profile)
                        .build())
                .getSerial();
    }

    private String anchored(String profile) {
        return stack.client()
                .certificates()
                .awaitAnchored(Serial.parse(issue(profile)))
                .getSerial();
    }

    private List<String> findings() {
        return stack.client().auditor().run(AuditListener.NONE).discrepancies().stream()
                .map(found -> found.kind() + " " + found.subject())
                .toList();
    }

    private static String among(String column, List<String> values) {
        return column + " IN ('" + String.join("', '", values) + "')";
    }

    private void whileEdited(Service service, String table, String rows, List<String> edits, Runnable check) {
        try (Connection connection = stack.database(service).connect();
                Statement sql = connection.createStatement()) {
            sql.execute("CREATE TEMPORARY TABLE kept AS SELECT * FROM %s WHERE %s".formatted(table, rows));
            try {
                sql.execute(String.join(";", edits));
                check.run();
            } finally {
                sql.execute(
                        "BEGIN; DELETE FROM %1$s WHERE %2$s; INSERT INTO %1$s OVERRIDING SYSTEM VALUE TABLE kept; COMMIT"
                                .formatted(table, rows));
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
