package io.pqtrust.lab.peers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.ListCertificatesRequest;
import io.pqtrust.client.PqTrust;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.devstack.RunningStack;
import io.pqtrust.devstack.process.Supervisor;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * ca-service against itself: verifying and revoking against issuing, issuing beside a flood of SLH-DSA against issuing
 * alone, and its first seconds against its warm rate. It runs only when it is named; docs/reference/performance.md has
 * the command.
 */
class OwnRatiosBenchmark {
    private static final String NAMED_STACK = System.getProperty("pqtrust.stack");
    private static final int CLIENTS = 16;
    private static final int SLOW_CLIENTS = 32;
    private static final int ROUNDS = 3;
    private static final int SERIALS = 10_000;
    private static final Duration ROUND = Duration.ofSeconds(8);
    private static final Algorithm SLOW = Catalogue.named("SLH-DSA-SHA2-128s");

    private Supervisor supervisor;
    private RunningStack stack;

    @BeforeEach
    void start(@TempDir Path dir) {
        supervisor = new Supervisor(dir, _ -> {});
        stack = NAMED_STACK != null
                ? RunningStack.in(Path.of(NAMED_STACK))
                : RunningStack.start(dir.resolve("stack"), supervisor, RunningStack.PRODUCTION_JAVA_OPTIONS);
    }

    @AfterEach
    void stop() {
        supervisor.close();
    }

    @Test
    void verifying_and_slow_algorithms() {
        RoundRunner issuing = issuing("private");
        for (int round = 0; round < (NAMED_STACK == null ? 10 : 2); round++) {
            issuing.round(ROUND, () -> {});
        }
        verifying(issuing);
        isolation(issuing);
    }

    /** A named stack must have issued nothing since it started. */
    @Test
    void starting() {
        RoundRunner issuing = issuing("private");
        issuing.expect(2000);
        List<Round> rounds = Stream.generate(() -> issuing.round(Duration.ofSeconds(10), () -> {}))
                .limit(5 + ROUNDS)
                .toList();
        double first = rounds.getFirst().perSecond();
        Score warm = Score.of("", rounds.subList(rounds.size() - ROUNDS, rounds.size()));
        System.out.printf(
                "Digests a second: %.0f in the first 10 s, %.0f warm: %.2f of it. Processor time, warm, in ms: %s%n",
                first, warm.perSecond(), first / warm.perSecond(), warm.cpuMsPerCertificate());
    }

    /** Each round revokes the certificates of the round before it. */
    @Test
    void revoking() {
        RoundRunner issuing = issuing("identity");
        for (int round = 1; round <= 3 + ROUNDS; round++) {
            Round issued = issuing.round(ROUND, () -> {});
            List<byte[]> requests = newestSerials("identity", issued.latencies().size()).stream()
                    .map(serial -> HttpConnection.request(
                            "POST", url("/v1/certificates/" + serial + "/revocation"), token(), "{}"))
                    .toList();
            var cpu = new CpuClock(issuing.contender().processes());
            double rate = rate(requests, requests.size(), "\"status\":\"revoked\"");
            issuing.contender().drain();
            System.out.printf(
                    "Round %d, a second: %.0f whole certificates, %.0f revocations (%.2f times), each of %.2f ms of processor time%n",
                    round,
                    issued.perSecond(),
                    rate,
                    rate / issued.perSecond(),
                    cpu.total().toNanos() / 1e6 / requests.size());
        }
    }

    private RoundRunner issuing(String profile) {
        return new RoundRunner(new PqtrustCa("pqtrust", profile, stack), CLIENTS);
    }

    private void verifying(RoundRunner issuing) {
        List<byte[]> requests = newestSerials("private", SERIALS).stream()
                .map(serial -> HttpConnection.request(
                        "GET", url("/v1/certificates/" + serial + "/verification"), Map.of(), ""))
                .toList();
        double first = verify(requests, requests.size());
        verify(requests, 15 * requests.size());
        List<Round> issued = new ArrayList<>();
        double[] again = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            issued.add(issuing.round(ROUND, () -> {}));
            again[round] = verify(requests, 8 * requests.size());
        }
        double rate = Score.of("", issued).perSecond();
        Arrays.sort(again);
        System.out.printf(
                "A second: %.0f issued; %.0f verified (%.1f times), and %.0f the first time (%.1f times)%n",
                rate, again[ROUNDS / 2], again[ROUNDS / 2] / rate, first, first / rate);
    }

    private double verify(List<byte[]> requests, int count) {
        return rate(requests, count, "{\"valid\":true");
    }

    private double rate(List<byte[]> requests, int count, String inEachAnswer) {
        var next = new AtomicInteger();
        long start = System.nanoTime();
        clients(CLIENTS, line -> {
                    for (int index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
                        assertThat(new String(line.send(requests.get(index % requests.size())), UTF_8))
                                .contains(inEachAnswer);
                    }
                })
                .join();
        return count * 1e9 / (System.nanoTime() - start);
    }

    private void isolation(RoundRunner issuing) {
        String issuer = "slow-" + PrivateFiles.randomHex(4);
        HttpConnection.call(
                "POST", url("/v1/issuers"), token(), Json.write(Map.of("name", issuer, "algorithm", SLOW.name())));
        byte[] request = HttpConnection.request(
                "POST",
                url("/v1/certificates?profile=private&issuer=" + issuer),
                token(),
                CertificateRequest.create(Name.parse("CN=slow"), PrivateKey.generate(SLOW))
                        .pem());
        var flood = new Flood(request);
        List<Round> alone = new ArrayList<>();
        List<Round> beside = new ArrayList<>();
        // The first round of each compiles SLH-DSA, and is dropped.
        for (int round = 0; round <= ROUNDS; round++) {
            alone.add(issuing.round(ROUND, () -> {}));
            beside.add(issuing.round(ROUND, flood::start));
            flood.clients.join();
        }
        Score without = Score.of("", alone.subList(1, alone.size()));
        Score with = Score.of("", beside.subList(1, beside.size()));
        assertThat(flood.refused).hasPositiveValue();
        assertThat(flood.issued).hasPositiveValue();
        System.out.printf(
                "ML-DSA-65's p99: %.1f ms alone at %.0f a second, %.1f ms at %.0f beside %s (%d issued, %d refused): %.2f times%n",
                without.p99Ms(),
                without.perSecond(),
                with.p99Ms(),
                with.perSecond(),
                SLOW,
                flood.issued.get(),
                flood.refused.get(),
                with.p99Ms() / without.p99Ms());
    }

    /** Clients that ask for the slow issuer for a little longer than a round, and come back sooner than they are told to. */
    private final class Flood {
        private final byte[] request;
        private final AtomicInteger issued = new AtomicInteger();
        private final AtomicInteger refused = new AtomicInteger();
        private CompletableFuture<Void> clients;

        Flood(byte[] request) {
            this.request = request;
        }

        void start() {
            long end = System.nanoTime() + ROUND.plusMillis(500).toNanos();
            clients = clients(SLOW_CLIENTS, line -> {
                while (System.nanoTime() - end < 0) {
                    try {
                        assertThat(PreparedRequest.first(Json.text(line.send(request), "/pem"))
                                        .publicKey()
                                        .algorithm())
                                .isEqualTo(SLOW);
                        issued.incrementAndGet();
                    } catch (IOException e) {
                        assertThat(e).hasMessageContainingAll("429", "overloaded");
                        refused.incrementAndGet();
                        LockSupport.parkNanos(Duration.ofMillis(250).toNanos());
                    }
                }
            });
        }
    }

    private interface Client {
        void run(HttpConnection line) throws IOException;
    }

    private CompletableFuture<Void> clients(int count, Client client) {
        Runnable one = () -> {
            try (var line = new HttpConnection(url("/"))) {
                client.run(line);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        return CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(
                        one, task -> Thread.ofPlatform().start(task)))
                .limit(count)
                .toArray(CompletableFuture<?>[]::new));
    }

    private List<String> newestSerials(String profile, int count) {
        try (PqTrust sdk = PqTrust.builder().environment(stack.environment()).build()) {
            var filter = ListCertificatesRequest.newBuilder()
                    .setProfile(profile)
                    .setLimit(500)
                    .build();
            return StreamSupport.stream(sdk.certificates().search(filter).spliterator(), false)
                    .limit(count)
                    .map(Certificate::getSerial)
                    .toList();
        }
    }

    private Map<String, String> token() {
        return Map.of("Authorization", "Bearer " + stack.setting("PQTRUST_TOKEN"));
    }

    private URI url(String path) {
        return URI.create(stack.setting("PQTRUST_CA_URL") + path);
    }
}
