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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * ca-service against itself: verifying against issuing, and issuing beside a flood of SLH-DSA against issuing alone. It
 * runs only when it is named; docs/reference/performance.md has the command.
 */
class OwnRatiosBenchmark {
    private static final int CLIENTS = 16;
    private static final int SLOW_CLIENTS = 32;
    private static final int ROUNDS = 3;
    private static final int SERIALS = 10_000;
    private static final Duration ROUND = Duration.ofSeconds(8);
    private static final Algorithm SLOW = Catalogue.named("SLH-DSA-SHA2-128s");

    private RunningStack stack;

    @Test
    void measure(@TempDir Path dir) {
        try (var supervisor = new Supervisor(dir, _ -> {})) {
            String named = System.getProperty("pqtrust.stack");
            stack = named != null
                    ? RunningStack.in(Path.of(named))
                    : RunningStack.start(dir.resolve("stack"), supervisor, RunningStack.PRODUCTION_JAVA_OPTIONS);
            var issuing = new RoundRunner(new PqtrustCa("pqtrust", "private", stack), CLIENTS);
            for (int round = 0; round < (named == null ? 10 : 2); round++) {
                issuing.round(ROUND, () -> {});
            }
            verifying(issuing);
            isolation(issuing);
        }
    }

    private void verifying(RoundRunner issuing) {
        List<byte[]> requests = newestSerials().stream()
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
        var next = new AtomicInteger();
        long start = System.nanoTime();
        clients(CLIENTS, line -> {
                    for (int index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
                        assertThat(new String(line.send(requests.get(index % requests.size())), UTF_8))
                                .startsWith("{\"valid\":true");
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

    private List<String> newestSerials() {
        try (PqTrust sdk = PqTrust.builder().environment(stack.environment()).build()) {
            var filter = ListCertificatesRequest.newBuilder()
                    .setProfile("private")
                    .setLimit(500)
                    .build();
            return StreamSupport.stream(sdk.certificates().search(filter).spliterator(), false)
                    .limit(SERIALS)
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
