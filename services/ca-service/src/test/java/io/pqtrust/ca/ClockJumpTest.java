package io.pqtrust.ca;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.GetCrlRequest;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.PostOcspRequest;
import io.pqtrust.api.ca.v1.ReleaseCertificateRequest;
import io.pqtrust.api.ca.v1.RevocationServiceGrpc;
import io.pqtrust.api.ca.v1.RevokeCertificateRequest;
import io.pqtrust.api.record.v1.AuditHead;
import io.pqtrust.api.record.v1.Heartbeat;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.store.StatusStore;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.status.StatusTree;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.OcspQuery;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.awaitility.core.ThrowingRunnable;
import org.bouncycastle.cert.X509CRLEntryHolder;
import org.bouncycastle.cert.X509CRLHolder;
import org.bouncycastle.cert.ocsp.BasicOCSPResp;
import org.bouncycastle.cert.ocsp.OCSPResp;
import org.bouncycastle.cert.ocsp.RevokedStatus;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kafka is down, so the newest heartbeat and audit head stay in the outbox. */
@Tag("slow")
class ClockJumpTest {
    private static final RevocationReason REASON = RevocationReason.REVOCATION_REASON_CESSATION_OF_OPERATION;

    /** No interval can end during a test, so whatever is signed again is signed because of the jump. */
    private static final TestService CA = new TestService(CaService.class)
            .with("pqtrust.consortium", "test")
            .with("pqtrust.ca.heartbeat-interval", "1h")
            .with("pqtrust.ca.audit-anchor-interval", "1h")
            .withJumpingClock()
            .start();

    @AfterAll
    static void stop() {
        CA.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, -1, 400})
    void heartbeats_lists_and_audit_heads_follow_the_clock_back(int days) throws Exception {
        Certificate during = issue();
        Certificate after = issue();
        eventually(() -> assertThat(auditHeadTime()).isPresent());
        CA.clock().advance(Duration.ofDays(days));
        try {
            revoke(during, REASON);
            eventually(this::assertAllCurrent);
        } finally {
            CA.clock().advance(Duration.ofDays(-days));
        }

        eventually(this::assertAllCurrent);
        revoke(after, REASON);

        eventually(() -> {
            assertHeartbeatCoversAll();
            assertThat(crl().getRevokedCertificate(after.serial().value())).isNotNull();
        });
        X509CRLEntryHolder entry = crl().getRevokedCertificate(during.serial().value());
        assertThat(entry.getRevocationDate().toInstant()).isBefore(CA.clock().instant());
        assertThat(ocspRevocationTime(during)).isBefore(CA.clock().instant());
    }

    @Test
    void after_a_small_jump_heartbeats_stay_in_order_and_follow_each_hold_and_release() {
        Certificate user = issue();
        CA.clock().advance(Duration.ofMinutes(2));
        revoke(user, RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD);
        eventually(this::assertHeartbeatCoversAll);
        Instant ahead = Timestamps.toInstant(heartbeat().getTime());

        CA.clock().advance(Duration.ofMinutes(-2));
        CA.call(
                CertificateServiceGrpc.getReleaseCertificateMethod(),
                ReleaseCertificateRequest.newBuilder()
                        .setSerial(user.serial().toString())
                        .build());

        eventually(this::assertHeartbeatCoversAll);
        assertThat(Timestamps.toInstant(heartbeat().getTime())).isAfter(ahead);
    }

    @Test
    void a_database_that_an_earlier_release_left_a_day_ahead_recovers() {
        Certificate user = issue();
        eventually(() -> assertThat(auditHeadTime()).isPresent());
        CA.jdbc().sql("""
                        UPDATE issuer_keys SET heartbeat_at = now() + interval '1 day';
                        UPDATE crls SET made_at = now() + interval '1 day';
                        UPDATE audit_head SET signed_at = now() + interval '1 day';
                        UPDATE kit.master_keys SET seen_at = now() + interval '1 day'""").update();

        revoke(user, REASON);
        CA.runScheduledTasks();

        eventually(() -> {
            assertHeartbeatCoversAll();
            assertThat(crl().getRevokedCertificate(user.serial().value())).isNotNull();
            assertThat(CA.jdbc()
                            .sql(
                                    "SELECT greatest(signed_at, seen_at) < now() + interval '1 hour' FROM audit_head, kit.master_keys")
                            .query(Boolean.class)
                            .single())
                    .isTrue();
        });
    }

    private void assertAllCurrent() throws IOException {
        Instant now = CA.clock().instant();
        Instant from = now.minus(Duration.ofMinutes(10));
        Instant to = now.plus(Heartbeats.MAX_CLOCK_SKEW);
        assertHeartbeatCoversAll();
        assertThat(Timestamps.toInstant(heartbeat().getTime())).isBetween(from, to);
        assertThat(auditHeadTime().orElseThrow()).isBetween(from, to);
        assertThat(crl().getThisUpdate().toInstant()).isBetween(from, now);
    }

    private void assertHeartbeatCoversAll() {
        Heartbeat heartbeat = heartbeat();
        assertThat(heartbeat.getStatusCount())
                .isEqualTo(CA.jdbc()
                        .sql("SELECT count(*) FROM statuses")
                        .query(Long.class)
                        .single());
        assertThat(heartbeat.getStatusRoot())
                .isEqualTo(new StatusTree(CA.bean(StatusStore.class).heldOrRevoked(issuer().serial(), Long.MAX_VALUE))
                        .root());
    }

    private static void eventually(ThrowingRunnable check) {
        await().atMost(Duration.ofMinutes(1)).untilAsserted(check);
    }

    private static IssuerKey issuer() {
        return CA.bean(Issuers.class).named(IssuerKey.DEFAULT, CallContext.internal());
    }

    private static Heartbeat heartbeat() {
        return waiting("heartbeat " + issuer().serial())
                .map(record -> Heartbeats.read(record.getHeartbeat()))
                .orElse(Heartbeat.getDefaultInstance());
    }

    private static Optional<Instant> auditHeadTime() {
        return waiting("audit head")
                .map(record -> Purpose.AUDIT_HEAD.peek(record.getAuditHead(), AuditHead.parser()))
                .map(head -> Timestamps.toInstant(head.getTime()));
    }

    private static Optional<LedgerRecord> waiting(String series) {
        return CA.jdbc()
                .sql("SELECT record FROM kit.outbox WHERE series = ?")
                .param(series)
                .query(Sql.message(LedgerRecord.parser()))
                .optional();
    }

    private static Certificate issue() {
        var request = CertificateRequest.create(Name.parse("CN=Alice"), PrivateKey.generate(Catalogue.ML_DSA_65));
        String pem = CA.call(
                        CertificateServiceGrpc.getIssueCertificateMethod(),
                        IssueCertificateRequest.newBuilder()
                                .setCsr(ByteString.copyFrom(request.der()))
                                .build())
                .getPem();
        return PkiFile.of(pem.getBytes(UTF_8)).certificates().getFirst();
    }

    private static void revoke(Certificate certificate, RevocationReason reason) {
        CA.call(
                CertificateServiceGrpc.getRevokeCertificateMethod(),
                RevokeCertificateRequest.newBuilder()
                        .setSerial(certificate.serial().toString())
                        .setReason(reason)
                        .build());
    }

    private static X509CRLHolder crl() throws IOException {
        return new X509CRLHolder(CA.call(
                        RevocationServiceGrpc.getGetCrlMethod(),
                        GetCrlRequest.newBuilder().setName(IssuerKey.DEFAULT).build())
                .getCrl()
                .toByteArray());
    }

    private static Instant ocspRevocationTime(Certificate certificate) throws Exception {
        var request = PostOcspRequest.newBuilder()
                .setRequest(ByteString.copyFrom(new OcspQuery(certificate, issuer().certificate()).der()));
        var answer = (BasicOCSPResp) new OCSPResp(CA.call(RevocationServiceGrpc.getPostOcspMethod(), request.build())
                        .getResponse()
                        .toByteArray())
                .getResponseObject();
        return ((RevokedStatus) answer.getResponses()[0].getCertStatus())
                .getRevocationTime()
                .toInstant();
    }
}
