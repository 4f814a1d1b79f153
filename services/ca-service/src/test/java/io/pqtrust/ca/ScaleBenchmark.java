package io.pqtrust.ca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.ca.v1.GetCertificateRequest;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.ListCertificatesRequest;
import io.pqtrust.api.ca.v1.RevokeCertificateRequest;
import io.pqtrust.ca.issuance.CertificateTemplate;
import io.pqtrust.ca.issuance.Issuance;
import io.pqtrust.ca.issuance.SigningKeyRequest;
import io.pqtrust.ca.profile.Profiles;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A CA with a million certificates against one with a tenth. It runs only when it is named; docs/reference/performance.md has the command. */
class ScaleBenchmark {
    private static final int LARGE = Integer.getInteger("pqtrust.certificates", 1_000_000);
    private static final int BATCH = 500;
    private static final int REVOKED = 100;
    private static final int WARM_UP = 1500;
    private static final int SAMPLES = 1500;

    private final PrivateKey key = PrivateKey.generate(Catalogue.ML_DSA_65);
    private final Random random = new Random(7);

    /** A service, and a sample of what it has issued that is too large to be read from a cache. */
    private record Ca(TestService service, List<Sample> samples) {}

    private record Sample(String serial, String commonName, String userId) {}

    @Test
    void measure() {
        try (TestService smallService = start();
                TestService largeService = start()) {
            List<Ca> cas = List.of(fill(smallService, LARGE / 10), fill(largeService, LARGE));
            Map<String, BiConsumer<TestService, Sample>> operations = new LinkedHashMap<>();
            operations.put("lookup", ScaleBenchmark::lookUp);
            operations.put(
                    "search by CN",
                    (ca, wanted) ->
                            find(ca, wanted, filter -> filter.setSubject("O=Benchmark,CN=" + wanted.commonName())));
            operations.put(
                    "search by part",
                    (ca, wanted) -> find(
                            ca,
                            wanted,
                            filter -> filter.setSubject(wanted.commonName().substring(2))));
            operations.put(
                    "search by user", (ca, wanted) -> find(ca, wanted, filter -> filter.setUserId(wanted.userId())));
            operations.put(
                    "list revoked",
                    (ca, _) -> assertThat(list(
                                    ca,
                                    filter -> filter.setStatus(CertificateStatus.CERTIFICATE_STATUS_REVOKED)
                                            .setLimit(5)))
                            .hasSize(5));
            ByteString csr = ByteString.copyFrom(CertificateRequest.create(Name.parse("O=Benchmark,CN=new"), key)
                    .der());
            operations.put(
                    "issue",
                    (ca, _) -> assertThat(ca.call(
                                            CertificateServiceGrpc.getIssueCertificateMethod(),
                                            IssueCertificateRequest.newBuilder()
                                                    .setCsr(csr)
                                                    .setProfile("private")
                                                    .build())
                                    .getStatus())
                            .isEqualTo(CertificateStatus.CERTIFICATE_STATUS_ACTIVE));
            System.out.printf("Median ms with %,d and with %,d certificates, and the ratio%n", LARGE / 10, LARGE);
            operations.forEach((name, operation) -> compare(name, operation, cas));
        }
    }

    /** The two take turns call by call, so whatever else the machine does falls on both. */
    private void compare(String name, BiConsumer<TestService, Sample> operation, List<Ca> cas) {
        long[][] nanos = new long[2][WARM_UP + SAMPLES];
        for (int call = 0; call < 2 * nanos[0].length; call++) {
            Ca ca = cas.get(call % 2);
            Sample sample = ca.samples().get(random.nextInt(ca.samples().size()));
            long start = System.nanoTime();
            operation.accept(ca.service(), sample);
            nanos[call % 2][call / 2] = System.nanoTime() - start;
        }
        double[] medians = Arrays.stream(nanos)
                .mapToDouble(
                        times -> Arrays.stream(times).skip(WARM_UP).sorted().toArray()[SAMPLES / 2] / 1e6)
                .toArray();
        System.out.printf("%-16s %7.2f %7.2f %6.2f%n", name, medians[0], medians[1], medians[1] / medians[0]);
    }

    private static void lookUp(TestService ca, Sample wanted) {
        assertThat(ca.call(
                                CertificateServiceGrpc.getGetCertificateMethod(),
                                GetCertificateRequest.newBuilder()
                                        .setSerial(wanted.serial())
                                        .build())
                        .getUserId())
                .isEqualTo(wanted.userId());
    }

    private static void find(TestService ca, Sample wanted, UnaryOperator<ListCertificatesRequest.Builder> filter) {
        assertThat(list(ca, filter)).extracting(Certificate::getSerial).contains(wanted.serial());
    }

    private static List<Certificate> list(TestService ca, UnaryOperator<ListCertificatesRequest.Builder> filter) {
        return ca.call(
                        CertificateServiceGrpc.getListCertificatesMethod(),
                        filter.apply(ListCertificatesRequest.newBuilder()).build())
                .getCertificatesList();
    }

    private static TestService start() {
        return new TestService(CaService.class)
                .with("pqtrust.consortium", "benchmark")
                .start();
    }

    /** Really signed and stored, each for a name of its own, though all for one key. */
    private Ca fill(TestService service, int count) {
        List<Sample> samples = IntStream.range(0, count / BATCH)
                .parallel()
                .boxed()
                .flatMap(batch -> issueBatch(service, batch).stream())
                .toList();
        for (int i = 0; i < REVOKED; i++) {
            service.call(
                    CertificateServiceGrpc.getRevokeCertificateMethod(),
                    RevokeCertificateRequest.newBuilder()
                            .setSerial(samples.get(i * samples.size() / REVOKED).serial())
                            .build());
        }
        await().atMost(Duration.ofMinutes(30))
                .until(() -> service.jdbc()
                        .sql("SELECT NOT EXISTS (SELECT FROM certificates WHERE NOT indexed)")
                        .query(Boolean.class)
                        .single());
        // No ledger runs here to take them.
        service.jdbc().sql("DELETE FROM kit.outbox").update();
        service.jdbc().sql("VACUUM ANALYZE").update();
        return new Ca(service, samples);
    }

    private List<Sample> issueBatch(TestService service, int batch) {
        var names = new SplittableRandom(batch);
        CallContext call = CallContext.internal();
        Supplier<Sample> next = () -> {
            String name =
                    names.ints(12, 'a', 'z' + 1).mapToObj(Character::toString).collect(Collectors.joining());
            CertificateTemplate template = CertificateTemplate.of(
                    service.bean(Profiles.class).named("private", CallContext.internal()),
                    "",
                    Name.parse("O=Benchmark,CN=" + name),
                    List.of());
            StoredCertificate stored =
                    service.bean(Issuance.class).issue(SigningKeyRequest.of(template, key.publicKey()), call);
            return new Sample(
                    stored.serial().toString(),
                    name,
                    stored.certificate().userId().orElseThrow().toString());
        };
        return service.bean(GroupCommit.class)
                .together(
                        call, () -> Stream.generate(next).limit(BATCH).toList().subList(0, BATCH / 10));
    }
}
