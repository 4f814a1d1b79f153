package io.pqtrust.ca;

import static io.pqtrust.ca.TestCa.issue;
import static io.pqtrust.ca.TestCa.revoke;
import static io.pqtrust.ca.TestCa.verify;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.ca.v1.GetCertificateRequest;
import io.pqtrust.api.ca.v1.IssuerServiceGrpc;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.kit.RoutesOutsidePipeline;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.TestService;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.status.StatusTree;
import io.pqtrust.pki.status.Statuses;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Kafka is down throughout, which must stop neither issuance nor revocation. */
class CaServiceTest {
    private static final TestService service = TestCa.SERVICE;

    @Test
    void no_route_bypasses_the_pipeline() {
        assertThat(RoutesOutsidePipeline.of(service)).isEmpty();
    }

    @Test
    void what_the_ledger_would_refuse_is_not_signed() {
        long before = count("certificates");
        assertRefused(
                ProblemCode.POLICY_VIOLATION, "may not certify", () -> issue("O=Other,CN=Alice", Catalogue.ML_DSA_65));
        assertRefused(ProblemCode.POLICY_VIOLATION, "demands 3", () -> issue("O=test,CN=Alice", Catalogue.ML_DSA_44));
        assertThat(count("certificates")).isEqualTo(before);
    }

    @Test
    void an_issuer_outside_the_roots_names_is_not_made() {
        CreateIssuerRequest outside = CreateIssuerRequest.newBuilder()
                .setName("outside")
                .setSubject("O=Other,CN=CA")
                .build();
        assertRefused(
                ProblemCode.POLICY_VIOLATION,
                "may not certify",
                () -> service.call(IssuerServiceGrpc.getCreateIssuerMethod(), outside));
    }

    @Test
    void a_certificate_whose_outbox_row_cannot_be_written_is_not_stored() {
        long before = count("certificates");
        service.jdbc()
                .sql("ALTER TABLE kit.outbox ADD CONSTRAINT broken CHECK (series IS NOT NULL) NOT VALID")
                .update();
        try {
            assertRefused(ProblemCode.INTERNAL, "incident", TestCa::issue);
        } finally {
            service.jdbc().sql("ALTER TABLE kit.outbox DROP CONSTRAINT broken").update();
        }
        assertThat(count("certificates")).isEqualTo(before);
    }

    @Test
    void a_certificate_expires_after_a_year() {
        String serial = issue().getSerial();
        assertThat(verify(serial).getValid()).isTrue();
        service.clock().advance(Duration.ofDays(366));
        assertThat(verify(serial).getCode()).isEqualTo("certificate-expired");
        assertThat(service.call(
                                CertificateServiceGrpc.getGetCertificateMethod(),
                                GetCertificateRequest.newBuilder()
                                        .setSerial(serial)
                                        .build())
                        .getStatus())
                .isEqualTo(CertificateStatus.CERTIFICATE_STATUS_EXPIRED);
    }

    @Test
    void revoking_twice_changes_nothing() {
        String serial = issue().getSerial();
        Certificate first = revoke(serial, RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
        long records = count("statuses");
        assertThat(revoke(serial, RevocationReason.REVOCATION_REASON_SUPERSEDED))
                .isEqualTo(first);
        assertThat(revoke(serial, RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD))
                .isEqualTo(first);
        assertThat(count("statuses")).isEqualTo(records);
    }

    @Test
    void concurrent_revocations_are_numbered_without_gaps_and_the_next_heartbeat_covers_them() throws Exception {
        String issuer = TestCa.newIssuer();
        List<String> serials =
                Stream.generate(() -> TestCa.user(issuer).serial()).limit(12).toList();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Certificate> revocation : threads.invokeAll(serials.stream()
                    .<Callable<Certificate>>map(
                            serial -> () -> revoke(serial, RevocationReason.REVOCATION_REASON_SUPERSEDED))
                    .toList())) {
                assertThat(revocation.get().getStatus()).isEqualTo(CertificateStatus.CERTIFICATE_STATUS_REVOKED);
            }
        }
        String signer = TestCa.details(issuer).getCertificate().getSerial();
        List<Status> statuses = waiting()
                .filter(LedgerRecord::hasStatus)
                .map(record -> Statuses.read(record.getStatus()))
                .filter(status -> status.getSigner().getSerial().equals(signer))
                .toList();
        assertThat(statuses)
                .extracting(Status::getNumber)
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.rangeClosed(1, statuses.size()).boxed().toList());

        ByteString root = new StatusTree(statuses.stream()
                        .map(status -> CertificateRef.of(status.getCertificate()))
                        .toList())
                .root();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> waiting()
                        .filter(LedgerRecord::hasHeartbeat)
                        .map(record -> Heartbeats.read(record.getHeartbeat()))
                        .anyMatch(heartbeat -> heartbeat.getStatusCount() == statuses.size()
                                && heartbeat.getStatusRoot().equals(root)));
    }

    @Test
    void a_status_is_urgent_and_so_are_its_signer_and_the_certificate_that_it_revokes() {
        String issuer = TestCa.newIssuer();
        String revoked = TestCa.user(issuer).serial();
        String other = TestCa.user(issuer).serial();

        revoke(revoked, RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);

        List<String> urgent = service
                .jdbc()
                .sql("SELECT record FROM kit.outbox WHERE urgent ORDER BY id")
                .query(Sql.message(LedgerRecord.parser()))
                .list()
                .stream()
                .map(record -> record.hasStatus()
                        ? "status of "
                                + Statuses.read(record.getStatus())
                                        .getCertificate()
                                        .getSerial()
                        : record.getCertificate().getId().getSerial())
                .toList();
        assertThat(urgent)
                .containsSubsequence(
                        TestCa.details(issuer).getCertificate().getSerial(), revoked, "status of " + revoked)
                .doesNotContain(other);
    }

    private static Stream<LedgerRecord> waiting() {
        return service
                .jdbc()
                .sql("SELECT record FROM kit.outbox")
                .query(Sql.message(LedgerRecord.parser()))
                .list()
                .stream();
    }

    private static long count(String table) {
        return service.jdbc()
                .sql("SELECT count(*) FROM " + table)
                .query(Long.class)
                .single();
    }
}
