package io.pqtrust.ca;

import static io.pqtrust.ca.TestCa.SERVICE;
import static io.pqtrust.ca.TestCa.anyone;
import static io.pqtrust.ca.TestCa.csr;
import static io.pqtrust.ca.TestCa.details;
import static io.pqtrust.ca.TestCa.issue;
import static io.pqtrust.ca.TestCa.key;
import static io.pqtrust.ca.TestCa.name;
import static io.pqtrust.ca.TestCa.newIssuer;
import static io.pqtrust.ca.TestCa.release;
import static io.pqtrust.ca.TestCa.replicas;
import static io.pqtrust.ca.TestCa.revoke;
import static io.pqtrust.ca.TestCa.subject;
import static io.pqtrust.ca.TestCa.verify;
import static io.pqtrust.pki.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.access.v1.CreateTokenRequest;
import io.pqtrust.api.access.v1.RevokeTokenRequest;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.api.access.v1.TokenServiceGrpc;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.IssuerPolicy;
import io.pqtrust.api.ca.v1.IssuerServiceGrpc;
import io.pqtrust.api.ca.v1.RetireIssuerRequest;
import io.pqtrust.api.ca.v1.SetIssuerPolicyRequest;
import io.pqtrust.api.ca.v1.VerifyCertificateRequest;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.TestService;
import io.pqtrust.pki.Problems;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Calls share reads and commits, and replicas remember. None of that may show in an answer. */
class CachingAndGroupCommitTest {
    private static final int CALLERS = 24;

    private final String issuer = newIssuer();

    @Test
    void a_change_holds_at_once_on_a_replica_that_remembers_otherwise() {
        TestService other = replicas().getLast();
        String name = name("registrar");
        String token = SERVICE.call(
                        TokenServiceGrpc.getCreateTokenMethod(),
                        CreateTokenRequest.newBuilder()
                                .setName(name)
                                .setRole(Role.ROLE_REGISTRAR)
                                .build())
                .getToken();
        Supplier<Certificate> issue =
                () -> other.call(CertificateServiceGrpc.getIssueCertificateMethod(), request(subject()), token);
        var asked = VerifyCertificateRequest.newBuilder()
                .setSerial(issue.get().getSerial())
                .build();
        Supplier<String> verdict = () -> other.call(CertificateServiceGrpc.getVerifyCertificateMethod(), asked)
                .getCode();
        assertThat(List.of(verdict.get(), verdict.get())).containsOnly("");

        revoke(asked.getSerial(), RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD);
        assertThat(verdict.get()).isEqualTo("certificate-held");
        release(asked.getSerial());
        assertThat(verdict.get()).isEmpty();

        String key = details(issuer).getCertificate().getSerial();
        assertThat(issue.get().getIssuer()).isEqualTo(issuer);
        revoke(key, RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD);
        assertThat(verdict.get()).isEqualTo("certificate-held");
        assertRefused(ProblemCode.CERTIFICATE_HELD, key, issue::get);
        release(key);

        assertThat(issue.get().getIssuer()).isEqualTo(issuer);
        SERVICE.call(
                IssuerServiceGrpc.getSetIssuerPolicyMethod(),
                SetIssuerPolicyRequest.newBuilder()
                        .setName(issuer)
                        .setPolicy(IssuerPolicy.newBuilder().addAlgorithms("ML-DSA-87"))
                        .build());
        assertRefused(ProblemCode.POLICY_VIOLATION, "ML-DSA-65", issue::get);
        SERVICE.call(
                IssuerServiceGrpc.getRetireIssuerMethod(),
                RetireIssuerRequest.newBuilder().setName(issuer).build());
        assertRefused(ProblemCode.POLICY_VIOLATION, "retired", issue::get);
        SERVICE.call(
                TokenServiceGrpc.getRevokeTokenMethod(),
                RevokeTokenRequest.newBuilder().setName(name).build());
        assertRefused(ProblemCode.INVALID_TOKEN, "revoked", issue::get);
    }

    @Test
    void a_certificate_that_was_found_good_still_expires_and_is_still_compared() {
        String serial = issue(request(subject()).toBuilder().setValidity("30m")).getSerial();
        assertThat(verify(serial).getValid()).isTrue();

        assertThat(anyone(
                                CertificateServiceGrpc.getVerifyCertificateMethod(),
                                VerifyCertificateRequest.newBuilder()
                                        .setSerial(serial)
                                        .setSha256("00".repeat(32))
                                        .build())
                        .getCode())
                .isEqualTo("bad-signature");
        SERVICE.clock().advance(Duration.ofMinutes(31));
        assertThat(verify(serial).getCode()).isEqualTo("certificate-expired");
    }

    @Test
    void a_row_that_is_refused_fails_its_own_call_whole_and_no_other_in_its_commit() {
        // The pause makes the callers behind the first share a commit.
        SERVICE.jdbc().sql("""
                CREATE FUNCTION fussy() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                    PERFORM pg_sleep(0.02);
                    IF NEW.names LIKE '%unwanted%' THEN RAISE program_limit_exceeded; END IF;
                    RETURN NEW;
                END $$;
                CREATE TRIGGER fussy BEFORE INSERT ON certificates FOR EACH ROW EXECUTE FUNCTION fussy()""").update();
        long waiting = certificatesInOutbox();
        List<String> outcomes;
        try {
            outcomes = together(caller -> Problems.verification(
                            () -> issue(request(caller % 8 == 7 ? "O=test,CN=unwanted" : subject()).toBuilder()))
                    .getCode());
        } finally {
            SERVICE.jdbc().sql("DROP FUNCTION fussy CASCADE").update();
        }

        assertThat(outcomes)
                .isEqualTo(IntStream.range(0, CALLERS)
                        .mapToObj(caller -> caller % 8 == 7 ? "unavailable" : "")
                        .toList());
        assertThat(stored("count(*)")).isEqualTo(CALLERS - 3);
        assertThat(certificatesInOutbox() - waiting).isEqualTo(CALLERS - 3);
    }

    @Test
    void calls_that_finish_together_commit_together() {
        SERVICE.jdbc().sql("""
                CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.2); RETURN NULL; END';
                CREATE TRIGGER slow AFTER INSERT ON certificates EXECUTE FUNCTION slow()""").update();
        try {
            together(_ -> issue(request(subject()).toBuilder()));
        } finally {
            SERVICE.jdbc().sql("DROP FUNCTION slow CASCADE").update();
        }

        assertThat(stored("count(*)")).isEqualTo(CALLERS);
        assertThat(stored("count(DISTINCT xmin::text)")).isLessThan(CALLERS);
    }

    @Test
    void attempts_with_one_idempotency_key_that_run_side_by_side_store_one_certificate() {
        byte[] csr = request(subject()).getCsr().toByteArray();
        String key = name("key");
        List<TestService> replicas = replicas();

        List<String> answers;
        try (HttpClient http = HttpClient.newHttpClient()) {
            answers = together(caller -> http.sendAsync(
                            HttpRequest.newBuilder(replicas.get(caller % 2).url("/v1/certificates?issuer=" + issuer))
                                    .header("Authorization", "Bearer " + SERVICE.adminToken())
                                    .header("Idempotency-Key", key)
                                    .POST(HttpRequest.BodyPublishers.ofByteArray(csr))
                                    .build(),
                            HttpResponse.BodyHandlers.ofString())
                    .join()
                    .body());
        }

        assertThat(Set.copyOf(answers)).singleElement().asString().contains("BEGIN CERTIFICATE");
        assertThat(stored("count(*)")).isEqualTo(1);
    }

    @Test
    void an_upload_that_stalls_is_judged_by_the_rules_that_hold_when_it_ends() throws IOException {
        byte[] csr = request(subject()).getCsr().toByteArray();
        issue(request(subject()).toBuilder());
        TestService other = replicas().getLast();

        try (var socket =
                new Socket(InetAddress.getLoopbackAddress(), SERVICE.url("").getPort())) {
            OutputStream out = socket.getOutputStream();
            out.write(
                    "POST /v1/certificates?issuer=%s HTTP/1.0\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n"
                            .formatted(issuer, SERVICE.adminToken(), csr.length)
                            .getBytes(UTF_8));
            await().pollDelay(Duration.ofMillis(200)).until(() -> true);
            other.call(
                    IssuerServiceGrpc.getRetireIssuerMethod(),
                    RetireIssuerRequest.newBuilder().setName(issuer).build());
            out.write(csr);

            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .contains("is retired");
        }
    }

    private IssueCertificateRequest request(String subject) {
        return IssueCertificateRequest.newBuilder()
                .setIssuer(issuer)
                .setCsr(csr(subject, key()))
                .build();
    }

    private long stored(String count) {
        return SERVICE.jdbc()
                .sql("SELECT " + count + " FROM certificates WHERE issuer = ?")
                .param(issuer)
                .query(Long.class)
                .single();
    }

    private static long certificatesInOutbox() {
        return SERVICE
                .jdbc()
                .sql("SELECT record FROM kit.outbox")
                .query(Sql.message(LedgerRecord.parser()))
                .list()
                .stream()
                .filter(LedgerRecord::hasCertificate)
                .count();
    }

    private static <T> List<T> together(IntFunction<T> call) {
        return TestCa.together(CALLERS, call);
    }
}
