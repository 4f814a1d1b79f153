package io.pqtrust.kit.serving;

import static io.pqtrust.api.ProblemCode.INVALID_REQUEST;
import static io.pqtrust.api.ProblemCode.OVERLOADED;
import static io.pqtrust.api.ProblemCode.TOO_LARGE;
import static io.pqtrust.kit.AccessFixture.mint;
import static io.pqtrust.kit.AccessFixture.token;
import static io.pqtrust.pki.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import io.grpc.CallOptions;
import io.grpc.ConnectivityState;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import io.pqtrust.api.access.v1.AuditServiceGrpc;
import io.pqtrust.api.access.v1.ListAuditEntriesRequest;
import io.pqtrust.api.access.v1.OperatorToken;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.api.access.v1.TokenServiceGrpc;
import io.pqtrust.kit.AccessFixture;
import io.pqtrust.kit.RawCall;
import io.pqtrust.kit.TestService;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What one request may hold and how long it may take, over both protocols. */
@Tag("slow")
class RequestLimitsTest {
    private static final int MIB = 1 << 20;
    private static final int CONNECTIONS = 20;
    private static final TestService SERVICE = AccessFixture.service()
            .with("pqtrust.limit.body-memory", "4MB")
            .with("pqtrust.limit.body-time", "3s")
            .with("pqtrust.limit.connections", String.valueOf(CONNECTIONS))
            .with("pqtrust.limit.proxies", "127.0.0.1");
    private static final String ADMIN = "Authorization: Bearer " + SERVICE.adminToken();

    private static final MethodDescriptor<ByteString, OperatorToken> CREATE_TOKEN =
            TokenServiceGrpc.getCreateTokenMethod().toBuilder(
                            new GrpcRequests(),
                            TokenServiceGrpc.getCreateTokenMethod().getResponseMarshaller())
                    .build();

    @BeforeAll
    static void start() {
        SERVICE.start();
    }

    @AfterAll
    static void stop() {
        SERVICE.close();
    }

    @Test
    void a_body_that_is_too_large_is_refused_however_it_is_sent() {
        String chunk = Integer.toHexString(MIB) + "\r\n" + " ".repeat(MIB) + "\r\n";

        begin("Content-Length: " + (2 * MIB + 1), "Expect: 100-continue").isProblem(413, "too-large", "2097152 bytes");
        begin("Content-Length: " + 20 * MIB).send(" ".repeat(20 * MIB)).isProblem(413, "too-large", "2097152 bytes");
        begin("Transfer-Encoding: chunked").send(chunk.repeat(3)).isProblem(413, "too-large", "2097152 bytes");
        assertThatThrownBy(() -> mint(SERVICE, token("x".repeat(3 * MIB), Role.ROLE_ADMIN), SERVICE.adminToken()))
                .hasMessageContainingAll("RESOURCE_EXHAUSTED", "2097152");
    }

    @Test
    void rest_takes_and_gives_binary_protobuf_and_refuses_in_json() throws IOException {
        String[] binary = {"Content-Type: application/x-protobuf", "Accept: application/x-protobuf"};
        String request =
                token("binary", Role.ROLE_AUDITOR).build().toByteString().toString(ISO_8859_1);

        String[] answer = post(request, binary).answer().split("\r\n\r\n", 2);

        assertThat(answer[0]).startsWith("HTTP/1.1 201").contains(binary[0]);
        assertThat(OperatorToken.parseFrom(answer[1].getBytes(ISO_8859_1)).getName())
                .isEqualTo("binary");
        post(request.substring(0, 4), binary).isProblem(400, "invalid-request", "no well-formed CreateTokenRequest");
    }

    @Test
    void a_body_of_the_largest_size_is_read_again_and_again() {
        for (int round = 0; round < 4; round++) {
            String json = "{\"name\": \"large-" + round + "\", \"role\": \"auditor\"}";
            assertThat(post(json + " ".repeat(2 * MIB - json.length())).answer())
                    .startsWith("HTTP/1.1 201");
        }
    }

    @Test
    void an_address_that_holds_its_share_of_memory_leaves_room_for_small_bodies_and_for_others() throws IOException {
        String large = "{\"name\": \"" + "x".repeat(MIB) + "\"}";
        try (RawCall _ = holding("Content-Length: " + 2 * MIB)) {
            assertThat(post(large).isProblem(429, "overloaded", "PQTRUST_LIMIT_BODY_MEMORY"))
                    .contains("Retry-After: 1");
            assertRefused(OVERLOADED, "PQTRUST_LIMIT_BODY_MEMORY", () -> createToken(ByteString.copyFromUtf8(large)));
            post("{}").isProblem(400, "invalid-request", "name");
            post(large, "X-Forwarded-For: 192.0.2.1").isProblem(400, "invalid-request", "16384 characters");
        }
        await().until(() -> post(large).answer().contains("16384 characters"));
    }

    @Test
    void a_body_that_stalls_or_trickles_is_given_up() {
        RawCall stalled = begin("Content-Length: 1000").send("{");
        RawCall trickling = begin("Content-Length: 100000");
        ManagedChannel channel = channel();
        // As a streaming call, it sends its headers and then nothing.
        var silent = ClientCalls.blockingBidiStreamingCall(
                channel,
                CREATE_TOKEN.toBuilder()
                        .setType(MethodDescriptor.MethodType.BIDI_STREAMING)
                        .build(),
                CallOptions.DEFAULT);

        await().atMost(Duration.ofMinutes(1))
                .until(() -> trickling.isAnswered() || trickling.send(" ").isAnswered());

        trickling.isProblem(408, "too-slow", "within 3 s");
        stalled.isProblem(408, "too-slow", "within 3 s");
        assertThatThrownBy(silent::read).hasMessageContainingAll("DEADLINE_EXCEEDED", "within 3 s");
        channel.shutdownNow();
    }

    @Test
    void long_or_many_headers_and_a_long_url_are_refused_by_name() {
        String[] many = IntStream.range(0, 101).mapToObj(n -> "X-" + n + ": x").toArray(String[]::new);

        assertThat(raw("GET /v1/tokens", ADMIN, "X-Long: " + "x".repeat(15_000)).answer())
                .startsWith("HTTP/1.1 200");
        raw("GET /v1/tokens", "X-Long: " + "x".repeat(17_000)).isProblem(431, "headers-too-large", "16384 bytes");
        raw("GET /v1/tokens?cursor=" + "x".repeat(17_000)).isProblem(431, "headers-too-large", "16384 bytes");
        raw("GET /v1/tokens", many).isProblem(431, "headers-too-large", "100 headers");
    }

    @Test
    void what_is_not_http_gets_a_problem_and_never_a_page_or_a_5xx() {
        for (String line : List.of("GET /v1/%zz", "GET /v1/%00", "GET /v1/<b>", "GET /../x", "CONNECT localhost:1")) {
            assertThat(raw(line).isProblem(400, "invalid-request", "HTTP/1.1")).doesNotContain("<");
        }
        begin("Transfer-Encoding: unheard-of").isProblem(400, "invalid-request", "HTTP/1.1");
        begin("Transfer-Encoding: chunked").send("zz\r\n").isProblem(400, "invalid-request", "body");
        raw("TRACE /v1/tokens").isProblem(405, "method-not-allowed", "method");
    }

    @Test
    void json_that_is_deep_long_or_not_text_is_refused() {
        post("{\"names\": " + "[".repeat(MIB))
                .isProblem(400, "invalid-request", "names must be a list, each item text");
        post("{\"names\": [" + "\"x\",".repeat(400_000)).isProblem(400, "invalid-request", "at most 1000 items");
        post("{\"name\": \"a\\u0000\"}").isProblem(400, "invalid-request", "character zero");
        post("{\"names\": [\"a\\ud800\"]}").isProblem(400, "invalid-request", "half of a surrogate pair");
        raw("GET /v1/tokens?limit=1e400", ADMIN).isProblem(400, "invalid-request", "whole number");
        post("{}", "Idempotency-Key: " + "k".repeat(256)).isProblem(400, "invalid-request", "1 to 255");
        raw("GET /v1/tokens?limit=501", ADMIN).isProblem(400, "invalid-request", "at most 500");
    }

    @Test
    void grpc_refuses_what_rest_does() {
        var admin = token("x", Role.ROLE_ADMIN);

        assertRefused(
                INVALID_REQUEST,
                "at most 1000 items",
                () -> createToken(admin.clone()
                        .addAllNames(Collections.nCopies(1001, "x"))
                        .build()
                        .toByteString()));
        assertRefused(
                INVALID_REQUEST,
                "whole number",
                () -> SERVICE.call(
                        AuditServiceGrpc.getListAuditEntriesMethod(),
                        ListAuditEntriesRequest.newBuilder().setAfter(-1).build()));
        assertRefused(INVALID_REQUEST, "well-formed", () -> createToken(ByteString.fromHex("0a01ff")));
        assertRefused(TOO_LARGE, "20000 fields", () -> createToken(ByteString.fromHex("7801".repeat(500_000))));
        assertRefused(
                INVALID_REQUEST,
                "1970 to 9999",
                () -> SERVICE.call(
                        AuditServiceGrpc.getListAuditEntriesMethod(),
                        ListAuditEntriesRequest.newBuilder()
                                .setSince(Timestamp.newBuilder().setSeconds(Long.MAX_VALUE))
                                .build()));
    }

    @Test
    void more_clients_than_connections_are_served_though_none_hangs_up() throws IOException {
        List<RawCall> clients = new ArrayList<>();
        try {
            while (clients.size() < 2 * CONNECTIONS) {
                clients.add(raw("GET /v1/tokens", ADMIN));
                await().pollDelay(Duration.ZERO)
                        .pollInterval(Duration.ofMillis(5))
                        .until(clients.getLast()::isAnswered);
            }

            assertThat(clients.getFirst().answer()).startsWith("HTTP/1.1 200").doesNotContain("Connection: close");
            assertThat(clients.getLast().answer()).startsWith("HTTP/1.1 200").contains("Connection: close");
        } finally {
            for (RawCall client : clients) {
                client.close();
            }
        }
    }

    @Test
    void a_refused_token_gets_the_challenge_of_rfc_6750() {
        String auditor = mint(SERVICE, token("reader", Role.ROLE_AUDITOR), SERVICE.adminToken())
                .getToken();
        String challenge = "WWW-Authenticate: Bearer realm=\"pqtrust\"";

        raw("POST /v1/tokens").isProblem(401, "missing-token", challenge + "\r\n");
        raw("POST /v1/tokens", "Authorization: Bearer x")
                .isProblem(401, "invalid-token", challenge + ", error=\"invalid_token\"");
        raw("POST /v1/tokens", "Authorization: Bearer " + auditor)
                .isProblem(403, "forbidden", challenge + ", error=\"insufficient_scope\"");
    }

    @Test
    void more_grpc_clients_than_connections_are_served_though_none_hangs_up() {
        List<ManagedChannel> channels = new ArrayList<>();
        try {
            while (channels.size() < 2 * CONNECTIONS) {
                channels.add(channel());
                assertThat(anonymousCall(channels.getLast())).isEqualTo(Status.Code.UNAUTHENTICATED);
            }

            await().until(() -> channels.stream()
                            .filter(channel -> channel.getState(false) == ConnectivityState.READY)
                            .count()
                    <= CONNECTIONS);
            assertThat(anonymousCall(channels.getFirst())).isEqualTo(Status.Code.UNAUTHENTICATED);
        } finally {
            channels.forEach(ManagedChannel::shutdownNow);
        }
    }

    /** Returns once the service waits for the body, which it says by asking for it. */
    private static RawCall holding(String length) {
        RawCall call = begin(length, "Expect: 100-continue");
        await().until(call::isAnswered);
        return call;
    }

    private static RawCall post(String body, String... headers) {
        List<String> all = new ArrayList<>(List.of(headers));
        all.add("Content-Length: " + body.length());
        return begin(all.toArray(String[]::new)).send(body);
    }

    private static RawCall begin(String... headers) {
        return raw("POST /v1/tokens", ADMIN, String.join("\r\n", headers));
    }

    private static RawCall raw(String line, String... headers) {
        return new RawCall(SERVICE.url(""), line, headers);
    }

    private static ManagedChannel channel() {
        return Grpc.newChannelBuilderForAddress("127.0.0.1", SERVICE.grpcPort(), InsecureChannelCredentials.create())
                .build();
    }

    private static Status.Code anonymousCall(ManagedChannel channel) {
        try {
            ClientCalls.blockingUnaryCall(channel, CREATE_TOKEN, CallOptions.DEFAULT, ByteString.EMPTY);
            return Status.Code.OK;
        } catch (StatusRuntimeException e) {
            return e.getStatus().getCode();
        }
    }

    private static void createToken(ByteString request) {
        SERVICE.call(CREATE_TOKEN, request);
    }
}
