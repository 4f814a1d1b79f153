package io.pqtrust.e2e;

import static io.pqtrust.e2e.Timeouts.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import io.opentelemetry.proto.trace.v1.Status;
import io.pqtrust.api.Headers;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.e2e.OtlpCollector.Received;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.json.JsonMapper;

/** Traces, logs and the bounds of labels, on the running services. */
@StackTest
@Isolated
class TelemetryIT {
    private static final String CALLERS_SPAN = "00000000000000aa";

    private final Stack stack;

    TelemetryIT(Stack stack) {
        this.stack = stack;
    }

    @ParameterizedTest
    @EnumSource
    @Tag("ledger")
    void one_trace_runs_from_the_request_through_kafka_to_the_commit(Protocol protocol) {
        String trace = newTrace();

        Serial serial = Serial.parse(issue(protocol, traceparent(trace)));

        await("the whole trace").untilAsserted(() -> {
            List<Received> spans = OtlpCollector.trace(trace);
            Received request = child(spans, CALLERS_SPAN, "ca-service: IssueCertificate");
            child(spans, request.id(), "ca-service: verify ML-DSA-65");
            child(spans, request.id(), "ca-service: sign ML-DSA-65");
            Received sent = child(spans, request.id(), "ca-service: send pqtrust.records");
            Received received = child(spans, sent.id(), "ledger-adapter: receive pqtrust.records");
            child(spans, received.id(), "ledger-adapter: submit pqca");
            child(spans, request.id(), "ca-service: anchor certificate");
        });
        List<Received> spans = OtlpCollector.trace(trace);
        assertThat(spans)
                .extracting(span -> span.attribute("pqtrust.protocol"))
                .contains(protocol.name().toLowerCase(Locale.ROOT));
        assertThat(spans)
                .extracting(span -> span.attribute("pqtrust.transaction"))
                .contains(stack.admin(Service.CA)
                        .get("/v1/certificates/" + serial)
                        .json(200)
                        .at("/anchor/txId")
                        .stringValue());
        assertThat(spans.stream().map(span -> span.span().toString()))
                .noneMatch(text -> text.contains("traced-")
                        || text.contains(serial.toString())
                        || text.contains(stack.adminToken()));
    }

    @Test
    void work_in_an_algorithms_queue_stays_in_the_trace() {
        String trace = newTrace();
        var request = CertificateRequest.create(
                Name.parse("CN=" + stack.name("queued")), PrivateKey.generate(Catalogue.named("SLH-DSA-SHA2-128f")));

        stack.admin(Service.CA)
                .with("traceparent", traceparent(trace))
                .postCsr("/v1/certificates", request.der())
                .json(201);

        await("the request's span")
                .until(() -> OtlpCollector.trace(trace).stream()
                        .anyMatch(span -> span.parent().equals(CALLERS_SPAN)));
        assertThat(OtlpCollector.trace(trace)).map(Received::toString).contains("ca-service: verify SLH-DSA-SHA2-128f");
    }

    @Test
    void a_held_up_record_shows_as_lag_and_age_until_it_moves() throws SQLException {
        String lag = "pqtrust_consumer_lag_records{topic=\"records\"}";
        String age = "pqtrust_outbox_age_seconds";
        try (Connection database = stack.database(Service.LEDGER).connect();
                Statement sql = database.createStatement()) {
            database.setAutoCommit(false);
            sql.execute("LOCK TABLE pending, local_blocks IN SHARE MODE");

            issue(Protocol.REST, "none");

            await("lag and age").until(() -> gauge(Service.LEDGER, lag) >= 1 && gauge(Service.CA, age) > 0);
        }
        await("neither").until(() -> gauge(Service.LEDGER, lag) == 0 && gauge(Service.CA, age) == 0);
    }

    @Test
    void a_failure_is_logged_as_json_under_the_callers_trace() throws Exception {
        String trace = newTrace();

        failRequest(stack, stack.admin(Service.CA).with("traceparent", traceparent(trace)));

        await("the span").until(() -> !OtlpCollector.trace(trace).isEmpty());
        Received span = child(OtlpCollector.trace(trace), CALLERS_SPAN, "ca-service: ListCodes");
        assertThat(span.span().getStatus().getCode()).isEqualTo(Status.StatusCode.STATUS_CODE_ERROR);
        assertThat(Files.readAllLines(stack.running().logs().resolve("ca-service.log")))
                .filteredOn(line -> line.contains(trace))
                .map(JsonMapper.shared()::readTree)
                .singleElement()
                .satisfies(line -> {
                    assertThat(line.required("trace_id").stringValue()).isEqualTo(trace);
                    assertThat(line.required("span_id").stringValue()).isEqualTo(span.id());
                    assertThat(line.required("service").stringValue()).isEqualTo("ca-service");
                    assertThat(line.required("level").stringValue()).isEqualTo("ERROR");
                    assertThat(line.required("message").stringValue()).contains("ListCodes failed, as incident");
                    assertThat(line.required("stack_trace").stringValue()).contains("codes");
                });
    }

    @Test
    void paths_serials_subjects_and_headers_make_no_new_series() {
        askOddly();
        Set<String> before = requestSeries();

        askOddly();
        askOddly();

        assertThat(requestSeries()).isEqualTo(before);
        assertThat(before)
                .contains(
                        "pqtrust_request_duration_seconds_count{algorithm=\"none\",operation=\"unknown\",outcome=\"refused\",protocol=\"rest\",signature=\"none\"}",
                        "pqtrust_request_duration_seconds_count{algorithm=\"ML-DSA-65\",operation=\"IssueCertificate\",outcome=\"ok\",protocol=\"grpc\",signature=\"none\"}");
        assertThat(metrics(stack, Service.CA))
                .doesNotContain("odd-", "traced-", "http_server_requests", "grpc_server", "spring_kafka_template");
    }

    /** Makes ca-service fail one request, by hiding a table from it. */
    static void failRequest(Stack stack, Rest admin) throws SQLException {
        try (Connection database = stack.database(Service.CA).connect();
                Statement sql = database.createStatement()) {
            sql.execute("ALTER TABLE codes RENAME TO hidden");
            try {
                admin.get("/v1/enrollments/codes").isProblem(500, "internal", "incident");
            } finally {
                sql.execute("ALTER TABLE hidden RENAME TO codes");
            }
        }
    }

    static String metrics(Stack stack, Service service) {
        return stack.anonymous(service).get("/actuator/prometheus").body();
    }

    private double gauge(Service service, String series) {
        return metrics(stack, service)
                .lines()
                .filter(line -> line.startsWith(series))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .max()
                .orElseThrow();
    }

    private void askOddly() {
        String odd = stack.name("odd");
        Rest ca = stack.admin(Service.CA).with("traceparent", odd);
        assertThat(ca.get("/" + odd + "?" + odd).status()).isEqualTo(404);
        assertThat(ca.get("/v1/certificates/" + newTrace()).status()).isEqualTo(404);
        assertThat(ca.get("/v1/certificates/" + odd).status()).isEqualTo(400);
        assertThat(ca.get("/v1/issuers/" + odd + "/crl").status()).isEqualTo(404);
        assertThat(ca.postCsr(
                                "/v1/certificates?profile=" + odd,
                                stack.request("odd").der())
                        .status())
                .isBetween(400, 499);
        for (Protocol protocol : Protocol.values()) {
            assertThat(ca.get("/v1/certificates/" + issue(protocol, odd)).status())
                    .isEqualTo(200);
        }
    }

    /** Those that a request can add. Others come with time, as the first heartbeat's do. */
    private Set<String> requestSeries() {
        return metrics(stack, Service.CA)
                .lines()
                .filter(line -> line.startsWith("pqtrust_request") || line.startsWith("pqtrust_certificates"))
                .map(line -> line.substring(0, line.lastIndexOf(' ')))
                .collect(Collectors.toSet());
    }

    private String issue(Protocol protocol, String traceparent) {
        byte[] csr = stack.request("traced").der();
        if (protocol == Protocol.REST) {
            return stack.admin(Service.CA)
                    .with("traceparent", traceparent)
                    .postCsr("/v1/certificates", csr)
                    .json(201)
                    .required("serial")
                    .stringValue();
        }
        var headers = new Metadata();
        headers.put(Headers.AUTHORIZATION, "Bearer " + stack.adminToken());
        headers.put(Metadata.Key.of("traceparent", Metadata.ASCII_STRING_MARSHALLER), traceparent);
        ManagedChannel channel = Grpc.newChannelBuilder(
                        stack.setting(Service.CA.variable(protocol)), InsecureChannelCredentials.create())
                .build();
        try {
            return CertificateServiceGrpc.newBlockingStub(channel)
                    .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers))
                    .withDeadlineAfter(Timeouts.LIMIT)
                    .issueCertificate(IssueCertificateRequest.newBuilder()
                            .setCsr(ByteString.copyFrom(csr))
                            .build())
                    .getSerial();
        } finally {
            channel.shutdownNow();
        }
    }

    private static Received child(List<Received> spans, String parent, String name) {
        List<Received> children =
                spans.stream().filter(span -> span.parent().equals(parent)).toList();
        assertThat(children)
                .map(Received::toString)
                .as("the children of %s in %s", parent, spans)
                .contains(name);
        return children.stream()
                .filter(span -> span.toString().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static String newTrace() {
        return HexFormat.of().formatHex(Randomness.bytes(16));
    }

    private static String traceparent(String trace) {
        return "00-" + trace + "-" + CALLERS_SPAN + "-01";
    }
}
