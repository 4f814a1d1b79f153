package io.pqtrust.lab.peers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.sun.net.httpserver.HttpServer;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.Name;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PeersTest {
    private static final PrivateKey ISSUER = PrivateKey.generate(Catalogue.ML_DSA_44);
    private static final PublicKey KEY =
            PrivateKey.generate(Catalogue.ML_DSA_44).publicKey();

    @Test
    void an_answer_must_have_the_name_the_key_and_the_signature() {
        var order = new PreparedRequest("alice", KEY, new byte[0]);
        assertThat(order.requireMetBy(certificate("alice", KEY), ISSUER.publicKey()))
                .isNotEmpty();
        assertThatThrownBy(() -> order.requireMetBy(certificate("bob", KEY), ISSUER.publicKey()))
                .hasMessageContaining("another's");
        assertThatThrownBy(() -> order.requireMetBy(certificate("alice", ISSUER.publicKey()), ISSUER.publicKey()))
                .hasMessageContaining("another's");
        assertThatThrownBy(() -> order.requireMetBy(certificate("alice", KEY), KEY))
                .hasMessageContaining("signature");
        assertThatThrownBy(() -> order.requireMetBy("{}", KEY)).hasMessageContaining("no certificate");
    }

    @Test
    void the_client_reads_whole_and_chunked_answers_reconnects_and_reports_refusals() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        server.createContext("/", exchange -> {
            String way = exchange.getRequestURI().getQuery();
            byte[] body = exchange.getRequestBody().readAllBytes();
            if (way.equals("closing")) {
                exchange.getResponseHeaders().set("Connection", "close");
            }
            exchange.sendResponseHeaders(way.equals("refused") ? 429 : 201, way.equals("chunked") ? 0 : body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        URI url = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
        String body = "é\r\n".repeat(20_000);
        try (var line = new HttpConnection(url)) {
            for (String way : List.of("whole", "chunked", "closing", "whole")) {
                assertThat(line.send(HttpConnection.request("POST", url.resolve("/?" + way), Map.of(), body)))
                        .isEqualTo(body.getBytes(UTF_8));
            }
            assertThatThrownBy(
                            () -> line.send(HttpConnection.request("POST", url.resolve("/?refused"), Map.of(), "busy")))
                    .hasMessageContainingAll("429", "busy");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void a_score_is_the_median_round_and_the_percentiles_of_all() {
        Score score = Score.of("", List.of(round(100), round(700), round(200)));
        assertThat(score.perSecond()).isEqualTo(200);
        assertThat(score.perSecondWithBacklog()).isEqualTo(100);
        assertThat(score.p50Ms()).isEqualTo(200);
        assertThat(score.p99Ms()).isEqualTo(690);
        assertThat(score.cpuMsPerCertificate()).containsExactly(entry("server", 3.0));
    }

    @Test
    void a_missing_peer_is_named_and_gets_no_rate(@TempDir Path empty) {
        var path = SearchPath.of(List.of(empty), "");
        var plan = new Plan(
                List.of(ClassicalCa.values()),
                List.of(),
                false,
                16,
                1,
                Duration.ofSeconds(1),
                Duration.ZERO,
                path,
                Optional.empty(),
                "");
        var standings = new ComparisonResult(
                plan,
                Map.of(
                        "pqtrust",
                        Score.of("", List.of(round(300))),
                        "vault",
                        Score.of("", List.of(round(200))),
                        "step-ca",
                        Score.of("", List.of(round(100))),
                        "floor",
                        Score.of("", List.of(round(900)))),
                Map.of("cfssl", ClassicalCa.CFSSL.missing(path)));
        assertThat(standings.fastestPeer()).contains("vault");
        assertThat(standings.text())
                .containsPattern("pqtrust +300 +1.50")
                .containsPattern("cfssl +not installed: found no cfssl or sqlite3");
    }

    private static Round round(int certificates) {
        Duration second = Duration.ofSeconds(1);
        return new Round(
                LongStream.rangeClosed(1, certificates)
                        .map(ms -> ms * 1_000_000)
                        .boxed()
                        .toList(),
                second,
                second,
                Map.of("server", second));
    }

    private static String certificate(String commonName, PublicKey key) {
        Instant now = Instant.now();
        Instant later = now.plusSeconds(60);
        var root = CertificateDraft.authority(Name.parse("CN=Root"), ISSUER.publicKey(), OptionalInt.of(0), now, later)
                .selfSign(ISSUER);
        return CertificateDraft.signing(Name.parse("CN=" + commonName), key, now, later)
                .sign(root, ISSUER)
                .pem();
    }
}
