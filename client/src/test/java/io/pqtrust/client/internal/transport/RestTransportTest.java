package io.pqtrust.client.internal.transport;

import static io.pqtrust.client.ScriptedTest.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.kex.v1.ConfirmExchangeRequest;
import io.pqtrust.api.kex.v1.ConfirmExchangeResponse;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.PqTrustBuilder;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Service;
import io.pqtrust.client.ca.Certificates;
import io.pqtrust.client.ca.Issuers;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RestTransportTest {
    private static final Serial SERIAL = Serial.parse("0A:1B");

    private final Queue<HttpHandler> answers = new ConcurrentLinkedQueue<>();
    private final List<Seen> seen = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private PqTrustBuilder settings;
    private Certificates certificates;

    private record Seen(String line, Headers headers, String body) {}

    @BeforeEach
    void listen() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            seen.add(new Seen(
                    exchange.getRequestMethod() + " " + exchange.getRequestURI(),
                    exchange.getRequestHeaders(),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
            answers.remove().handle(exchange);
        });
        server.start();
        settings = PqTrust.builder()
                .token("secret")
                .address(Service.CA, "http://127.0.0.1:" + server.getAddress().getPort() + "/ca/");
        certificates = settings.build().certificates();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private void answer(int status, String body) {
        answers.add(exchange -> {
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
            exchange.close();
        });
    }

    @Test
    void a_raw_body_leaves_the_other_fields_to_the_query() {
        answer(201, "{}");

        certificates.issue(IssueCertificateRequest.newBuilder()
                .setCsr(ByteString.copyFromUtf8("request"))
                .setProfile("a&issuer=b +é")
                .build());

        assertThat(seen.get(0).line).isEqualTo("POST /ca/v1/certificates?profile=a%26issuer%3Db%20%2B%C3%A9");
        assertThat(seen.get(0).body).isEqualTo("request");
        assertThat(seen.get(0).headers.getFirst("Content-Type")).isEqualTo("application/pkcs10");
        assertThat(seen.get(0).headers.getFirst("Authorization")).isEqualTo("Bearer secret");
    }

    @Test
    void a_call_returns_while_the_application_has_filled_the_common_pool() throws InterruptedException {
        int workers = ForkJoinPool.getCommonPoolParallelism();
        var started = new CountDownLatch(workers);
        var end = new Semaphore(0);
        for (int i = 0; i < workers; i++) {
            ForkJoinPool.commonPool().execute(() -> {
                started.countDown();
                end.acquireUninterruptibly();
            });
        }
        try {
            started.await();
            answer(200, "{\"serial\":\"01\"}");

            assertThat(certificates.get(SERIAL).getSerial()).isEqualTo("01");
        } finally {
            end.release(workers);
        }
    }

    @Test
    void a_json_body_leaves_out_what_the_path_carries() {
        answer(200, "{}");

        certificates.revoke(SERIAL, RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);

        assertThat(seen.get(0).line).isEqualTo("POST /ca/v1/certificates/0a1b/revocation");
        assertThat(seen.get(0).body).isEqualTo("{\"reason\":\"key-compromise\"}");
    }

    @Test
    void kex_service_is_called_in_binary_and_an_answer_that_is_not_is_refused() {
        ConfirmExchangeResponse anchored = ConfirmExchangeResponse.newBuilder()
                .setAnchor(Anchor.newBuilder().setReason("why"))
                .build();
        for (byte[] body : List.of(anchored.toByteArray(), "<html>".getBytes(UTF_8))) {
            answers.add(exchange -> {
                exchange.getResponseHeaders().add("Content-Type", RestRequest.PROTOBUF);
                exchange.sendResponseHeaders(202, body.length);
                exchange.getResponseBody().write(body);
                exchange.close();
            });
        }
        var request = ConfirmExchangeRequest.newBuilder()
                .setConfirmation(Signed.newBuilder().setVersion(1));
        Endpoint kex = Endpoint.parse(
                Service.KEX,
                Protocol.REST,
                "http://127.0.0.1:" + server.getAddress().getPort());
        var transport = new RestTransport(Optional.empty());
        Supplier<ConfirmExchangeResponse> confirm = () -> transport.call(
                kex,
                ExchangeServiceGrpc.getConfirmExchangeMethod(),
                request.clone().setId("0a").build(),
                Map.of(),
                Duration.ofMinutes(1));

        assertThat(confirm.get()).isEqualTo(anchored);
        assertFails(confirm::get, "unreachable", "cannot be read");

        assertThat(seen.get(0).line).isEqualTo("POST /v1/exchanges/0a/confirmation");
        assertThat(seen.get(0).body.getBytes(UTF_8)).isEqualTo(request.build().toByteArray());
        assertThat(seen.get(0).headers.getFirst("Content-Type")).isEqualTo(RestRequest.PROTOBUF);
    }

    @Test
    void a_path_variable_stays_one_segment_and_a_public_call_carries_no_token() {
        var root = new TestConsortium().root().certificate();
        answer(200, root.pem());

        Issuers issuers = settings.build().issuers();
        assertThat(issuers.certificate("../a b?#")).isEqualTo(root);
        assertFails(() -> issuers.certificate(".."), "invalid-request", "not a valid name");

        assertThat(seen).extracting(Seen::line).containsExactly("GET /ca/v1/issuers/..%2Fa%20b%3F%23/certificate");
        assertThat(seen.get(0).headers).doesNotContainKeys("Authorization", "Idempotency-Key");
    }

    @Test
    void a_list_follows_its_cursors_past_an_empty_page() {
        answer(200, "{\"certificates\":[{\"serial\":\"01\"}],\"nextCursor\":\"a+/=\"}");
        answer(200, "{\"certificates\":[],\"nextCursor\":\"b\"}");
        answer(200, "{\"certificates\":[{\"serial\":\"02\"}]}");

        List<String> serials = new CopyOnWriteArrayList<>();
        certificates.list().forEach(certificate -> serials.add(certificate.getSerial()));

        assertThat(serials).containsExactly("01", "02");
        assertThat(seen.get(1).line).isEqualTo("GET /ca/v1/certificates?cursor=a%2B%2F%3D");
    }

    @Test
    void a_later_servers_fields_values_and_codes_are_tolerated() {
        answer(200, "{\"serial\":\"0a1b\",\"status\":\"archived\",\"novel\":{\"a\":[1]}}");
        answer(409, "{\"status\":409,\"errors\":[{\"code\":\"x\"}],\"code\":\"novel\",\"detail\":\"not today\"}");

        Certificate certificate = certificates.get(SERIAL);

        assertThat(certificate.getSerial()).isEqualTo("0a1b");
        assertThat(certificate.getStatus()).isEqualTo(CertificateStatus.CERTIFICATE_STATUS_UNSPECIFIED);
        assertFails(() -> certificates.get(SERIAL), "novel", "not today");
        assertThat(seen).hasSize(2);
    }

    @Test
    void retries_of_a_write_share_one_idempotency_key_and_the_next_write_has_another() {
        answer(503, "{\"code\":\"unavailable\",\"detail\":\"starting\"}");
        answers.add(exchange -> exchange.close());
        answer(200, "{}");
        answer(200, "{}");

        certificates.revoke(SERIAL, RevocationReason.REVOCATION_REASON_SUPERSEDED);
        certificates.revoke(SERIAL, RevocationReason.REVOCATION_REASON_SUPERSEDED);

        List<String> keys = seen.stream()
                .map(request -> request.headers.getFirst("Idempotency-Key"))
                .toList();
        assertThat(keys).hasSize(4).doesNotContainNull();
        assertThat(keys.subList(0, 3)).containsOnly(keys.get(0)).doesNotContain(keys.get(3));
    }

    @Test
    void retries_are_bounded_and_a_redirect_is_not_followed() {
        answer(502, "<html>Bad gateway</html>");
        answer(200, "<html>Welcome</html>");
        answer(504, "");
        answer(307, "");

        assertFails(() -> certificates.get(SERIAL), "unreachable", "HTTP status 307");

        assertThat(seen).hasSize(Connection.ATTEMPTS).noneMatch(request -> request.line.contains("elsewhere"));
    }

    @Test
    void a_refusal_without_a_problem_gives_its_status() {
        answer(404, "<html>Not found</html>");

        assertFails(() -> certificates.get(SERIAL), RefusedException.UNSPECIFIED, "HTTP status 404");
    }

    @Test
    void the_deadline_covers_a_body_that_never_ends() {
        answers.add(exchange -> exchange.sendResponseHeaders(200, 100));

        assertFails(
                () -> settings.callTimeout(Duration.ofMillis(300))
                        .build()
                        .certificates()
                        .get(SERIAL),
                "unreachable",
                "in time");
    }

    @Test
    void an_endless_answer_is_cut_off() {
        for (int attempt = 0; attempt < Connection.ATTEMPTS; attempt++) {
            answers.add(exchange -> {
                exchange.sendResponseHeaders(200, 0);
                for (int mebibytes = 0; mebibytes <= Transport.MAX_ANSWER_BYTES >> 20; mebibytes++) {
                    exchange.getResponseBody().write(new byte[1 << 20]);
                }
                exchange.close();
            });
        }

        assertFails(() -> certificates.get(SERIAL), "unreachable", "longer than");
    }

    @Test
    void a_stopped_service_is_named_with_its_address() {
        server.stop(0);

        assertFails(() -> certificates.get(SERIAL), "unreachable", "cannot connect to ca-service at http://127.0.0.1:");
    }
}
