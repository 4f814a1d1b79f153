package io.pqtrust.ca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.ca.v1.IssuerServiceGrpc;
import io.pqtrust.api.ca.v1.RevokeCertificateRequest;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.ca.issuance.CertificateTemplate;
import io.pqtrust.ca.issuance.Issuance;
import io.pqtrust.ca.issuance.SigningKeyRequest;
import io.pqtrust.ca.profile.Profiles;
import io.pqtrust.ca.revocation.Revocations;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.RevocationList;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Revoking with a long CRL against revoking with none. It runs only when it is named; docs/reference/performance.md has the command. */
class RevocationBenchmark {
    private static final int REVOKED = Integer.getInteger("pqtrust.revoked", 100_000);
    private static final int BATCH = 500;
    private static final int ROUNDS = 7;
    private static final int WARM_UP_ROUNDS = 2;
    private static final int PER_ROUND = 200;

    private final PrivateKey key = PrivateKey.generate(Catalogue.ML_DSA_65);

    @Test
    void measure() {
        try (TestService empty = start();
                TestService full = start()) {
            fill(full);
            List<Double> withNone = new ArrayList<>();
            List<Double> withMany = new ArrayList<>();
            double slowestCrl = 0;
            for (int round = 0; round < ROUNDS; round++) {
                if (round == WARM_UP_ROUNDS) {
                    withNone.clear();
                    withMany.clear();
                }
                String fresh = empty.call(
                                IssuerServiceGrpc.getCreateIssuerMethod(),
                                CreateIssuerRequest.newBuilder()
                                        .setName("round-" + round)
                                        .build())
                        .getName();
                round(empty, fresh, withNone);
                slowestCrl = Math.max(slowestCrl, round(full, "default", withMany));
            }

            byte[] crl = full.jdbc()
                    .sql("SELECT der FROM crls ORDER BY status_count DESC LIMIT 1")
                    .query(byte[].class)
                    .single();
            assertThat(RevocationList.decode(crl).size()).isEqualTo(REVOKED + ROUNDS * PER_ROUND);
            System.out.printf(
                    "Revoking, median and mean: %.2f and %.2f ms with none, %.2f and %.2f ms with %d; ratios %.2f and %.2f%n",
                    median(withNone),
                    mean(withNone),
                    median(withMany),
                    mean(withMany),
                    REVOKED,
                    median(withMany) / median(withNone),
                    mean(withMany) / mean(withNone));
            System.out.printf(
                    "The CRL, of %d bytes, was current at most %.0f ms after a round's last revocation%n",
                    crl.length, slowestCrl);
        }
    }

    private static TestService start() {
        return new TestService(CaService.class)
                .with("pqtrust.consortium", "benchmark")
                .start();
    }

    private void fill(TestService service) {
        IntStream.range(0, Math.ceilDiv(REVOKED, BATCH))
                .parallel()
                .forEach(batch -> service.inTransaction(() -> {
                    issue(service, "default", Math.min(BATCH, REVOKED - batch * BATCH))
                            .forEach(stored -> service.bean(Revocations.class)
                                    .revoke(stored, RevocationReason.REVOCATION_REASON_CESSATION_OF_OPERATION));
                    // No ledger runs here to take them.
                    service.jdbc()
                            .sql(
                                    "DELETE FROM kit.outbox WHERE id IN (SELECT id FROM kit.outbox FOR UPDATE SKIP LOCKED)")
                            .update();
                }));
        service.jdbc().sql("VACUUM ANALYZE").update();
        awaitCrl(service);
    }

    /** Adds each revocation's milliseconds to the list, and returns how long the CRL then took. */
    private double round(TestService service, String issuer, List<Double> times) {
        List<StoredCertificate> issued = new ArrayList<>();
        service.inTransaction(() -> issued.addAll(issue(service, issuer, PER_ROUND)));
        for (StoredCertificate stored : issued) {
            long start = System.nanoTime();
            var answer = service.call(
                    CertificateServiceGrpc.getRevokeCertificateMethod(),
                    RevokeCertificateRequest.newBuilder()
                            .setSerial(stored.serial().toString())
                            .build());
            times.add((System.nanoTime() - start) / 1e6);
            assertThat(answer.getStatus()).isEqualTo(CertificateStatus.CERTIFICATE_STATUS_REVOKED);
        }
        long start = System.nanoTime();
        awaitCrl(service);
        double waited = (System.nanoTime() - start) / 1e6;
        await().atMost(Duration.ofMinutes(2))
                .until(() -> none(service, "issuer_keys WHERE heartbeat_count < status_count"));
        return waited;
    }

    private List<StoredCertificate> issue(TestService service, String issuer, int count) {
        CertificateTemplate template = CertificateTemplate.of(
                service.bean(Profiles.class).named("", CallContext.internal()),
                issuer,
                Name.parse("CN=Benchmark"),
                List.of());
        return Stream.generate(() -> service.bean(Issuance.class)
                        .issue(SigningKeyRequest.of(template, key.publicKey()), CallContext.internal()))
                .limit(count)
                .toList();
    }

    private static void awaitCrl(TestService service) {
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(20))
                .until(
                        () -> none(
                                service,
                                "crls JOIN issuer_keys ON serial = authority WHERE crls.status_count < issuer_keys.status_count"));
    }

    private static boolean none(TestService service, String rows) {
        return service.jdbc()
                .sql("SELECT count(*) = 0 FROM " + rows)
                .query(Boolean.class)
                .single();
    }

    private static double median(List<Double> times) {
        return times.stream().sorted().toList().get(times.size() / 2);
    }

    private static double mean(List<Double> times) {
        return times.stream().mapToDouble(time -> time).average().orElseThrow();
    }
}
