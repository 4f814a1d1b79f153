package io.pqtrust.e2e;

import static io.pqtrust.e2e.Timeouts.await;
import static io.pqtrust.e2e.Timing.median;
import static io.pqtrust.e2e.Timing.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.FormatMethod;
import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Service;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.devstack.fabric.FabricNetwork;
import io.pqtrust.devstack.postgres.Database;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Times revocations on their way to a second member, behind {@code -Dbenchmark.backlog} certificates that piled up while
 * the orderer was frozen. It runs only when named, writes {@code e2e/target/backlog.txt}, and fails if that member goes stale.
 */
@Tag("fabric")
class BacklogBenchmark {
    private static final int BACKLOG = Integer.getInteger("benchmark.backlog", 100_000);
    private static final Duration WATCH = Duration.ofSeconds(Long.getLong("benchmark.seconds", 30));
    private static final int CHUNK = 500;

    private final List<String> report = new ArrayList<>();
    private Stack stack;
    private PqTrust org2;
    private Serial bystander;

    @Test
    void a_revocation_overtakes_a_backlog() throws IOException, InterruptedException {
        try (Stack started = Stack.withSecondMember("backlog");
                PqTrust second = TwoMembers.org2Settings(started).build()) {
            stack = started;
            org2 = second;
            measure();
        } finally {
            report.forEach(IO::println);
            Files.write(Stack.CHECKOUT.resolve("e2e/target/backlog.txt"), report);
        }
    }

    private void measure() throws IOException, InterruptedException {
        TestAuthority signer = admitSigner();
        bystander = Stack.serial(stack.enroll("bystander"));
        Serial user = Stack.serial(stack.enroll("leaver"));
        TwoMembers.eventually(() -> org2.directory().find(user));
        stack.awaitSettled();
        var kafka = new Kafka(stack);
        long eventsBefore = kafka.count(Kafka.RECORDS);

        Serial inBacklog;
        signal("STOP");
        try {
            double piling = seconds(() -> IntStream.range(0, Math.ceilDiv(BACKLOG, CHUNK))
                    .parallel()
                    .forEach(chunk -> enqueue(signer, Math.min(CHUNK, BACKLOG - chunk * CHUNK))));
            say("backlog: %d certificates, after an outage of %.0f s", BACKLOG, piling);
            inBacklog = issue();
            List.of(user, inBacklog).forEach(this::revoke);
        } finally {
            signal("CONT");
        }
        double first = seconds(() -> List.of(user, inBacklog).forEach(this::awaitRevokedAtOrg2));
        say("from the ledger's return until the second member refuses: %.1f s (target: 5)", first);

        watchTheDrain();
        long waiting = Long.parseLong(value(stack.database(Service.CA), "count(*) FROM kit.outbox"));
        say(
                "%d records still wait, %d have been anchored, and Kafka was sent %d",
                waiting,
                Long.parseLong(value(stack.database(Service.CA), "count(*) FROM kit.anchors")),
                kafka.count(Kafka.RECORDS) - eventsBefore);
    }

    /** Each round revokes a certificate at the very end of the backlog, and waits for a heartbeat that covers it. */
    private void watchTheDrain() {
        List<Double> refused = new ArrayList<>();
        List<Double> covered = new ArrayList<>();
        long end = System.nanoTime() + WATCH.toNanos();
        do {
            Serial serial = issue();
            revoke(serial);
            Instant revoked = Instant.now();
            refused.add(seconds(() -> awaitRevokedAtOrg2(serial)));
            await("a heartbeat at the second member")
                    .until(() -> value(stack.running().database("org2-kex-service"), """
                                    count(*) > 0 FROM heartbeats JOIN authorities ON ref = signer
                                    WHERE status_count = applied AND applied >= %d""".formatted(refused.size() + 2))
                            .equals("t"));
            covered.add(Duration.between(revoked, Instant.now()).toMillis() / 1e3);
            assertThat(refusalAtOrg2(bystander))
                    .as("the second member's refusal of a good user")
                    .isEmpty();
        } while (System.nanoTime() - end < 0);
        say(
                "%d more revocations while it drains: refused after %.1f s at the median, and %.1f s at most",
                refused.size(), median(refused), Collections.max(refused));
        say("  a heartbeat covered each within %.1f s, and the member was never stale", Collections.max(covered));
    }

    private TestAuthority admitSigner() {
        var consortium = new TestConsortium(
                Clock.systemUTC(),
                stack.client().governance().history().getFirst().id());
        new TrustListEditor(stack).admit(consortium.root().certificate());
        try (var fabric = new Members(stack)) {
            fabric.submit(
                    FabricNetwork.ORG1,
                    consortium.root().record(),
                    consortium.issuer().record());
        }
        return consortium.issuer();
    }

    /** Real certificates, written straight into the CA's outbox, since issuing so many would take most of the run. */
    private void enqueue(TestAuthority signer, int count) {
        PublicKey key = PrivateKey.generate(Catalogue.ML_DSA_65).publicKey();
        Instant now = Instant.now();
        try (Connection connection = stack.database(Service.CA).connect();
                PreparedStatement insert = connection.prepareStatement(
                        "INSERT INTO kit.outbox (record_id, channel, record, created_at, send_at) VALUES (?, ?, ?, now(), now())")) {
            for (int number = 0; number < count; number++) {
                UUID user = UUID.randomUUID();
                LedgerRecord record = signer.registration()
                        .child(CertificateDraft.identity(
                                        Name.parse("CN=" + user), key, user, now, now.plusSeconds(3600))
                                .sign(signer.certificate(), signer.key()))
                        .toRecord();
                insert.setBytes(1, Records.id(record).toByteArray());
                insert.setString(2, FabricNetwork.CHANNEL);
                insert.setBytes(3, record.toByteArray());
                insert.addBatch();
            }
            insert.executeBatch();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private Serial issue() {
        return Serial.parse(stack.client()
                .certificates()
                .issue(IssueCertificateRequest.newBuilder()
                        .setProfile("identity")
                        .setCsr(ByteString.copyFrom(stack.request("late").der()))
                        .build())
                .getSerial());
    }

    private void revoke(Serial serial) {
        stack.client().certificates().revoke(serial, RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
    }

    private void awaitRevokedAtOrg2(Serial serial) {
        await("the second member to refuse " + serial).until(() -> {
            Optional<ProblemCode> refusal = refusalAtOrg2(serial);
            assertThat(refusal).isNotEqualTo(Optional.of(ProblemCode.STALE_STATUS));
            return refusal.equals(Optional.of(ProblemCode.CERTIFICATE_REVOKED));
        });
    }

    private Optional<ProblemCode> refusalAtOrg2(Serial serial) {
        try {
            org2.directory().find(serial);
            return Optional.empty();
        } catch (RefusedException e) {
            return Optional.of(e.problem().orElseThrow(() -> e));
        }
    }

    private void signal(String name) throws IOException, InterruptedException {
        String command = "kill -s " + name + " " + stack.child("fabric-orderer").pid();
        assertThat(new ProcessBuilder("/bin/sh", "-c", command).start().waitFor())
                .isZero();
    }

    private static String value(Database database, String select) {
        return Tables.rows(database, "SELECT " + select)
                .getFirst()
                .values()
                .iterator()
                .next()
                .toStringUtf8();
    }

    @FormatMethod
    private void say(String format, Object... values) {
        report.add(String.format(Locale.ROOT, format, values));
    }
}
