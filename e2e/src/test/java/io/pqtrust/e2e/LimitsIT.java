package io.pqtrust.e2e;

import static io.pqtrust.client.Service.CA;
import static io.pqtrust.client.Service.KEX;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.pqtrust.api.kex.v1.AnswerLoginRequest;
import io.pqtrust.api.kex.v1.LoginServiceGrpc;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The limits that lie beyond the kit's own, and all of them together in a small heap. */
@StackTest
class LimitsIT {
    private static final int NEARLY_LARGEST = 1_500_000;

    /** Of the 457 connections that such a heap is given. */
    private static final int STALLED = 380;

    private final Stack stack;
    private final Rest ca;

    LimitsIT(Stack stack) {
        this.stack = stack;
        ca = stack.admin(CA);
    }

    @Test
    void deep_asn1_a_long_name_and_many_names_are_refused_with_their_limits() {
        byte[] deep = HexFormat.of().parseHex("3080".repeat(200_000) + "0000".repeat(200_000));
        List<String> hosts =
                IntStream.range(0, 101).mapToObj(n -> "DNS:a" + n + ".example").toList();

        ca.postCsr("/v1/certificates", deep).isProblem(400, "malformed-file", "48 levels");
        ca.post("/v1/enrollments/codes", Map.of("subject", "CN=x" + ",OU=unit".repeat(100)))
                .isProblem(400, "invalid-name", "64 attributes");
        ca.post("/v1/enrollments/codes", Map.of("subject", "CN=x", "profile", "tls-server", "altNames", hosts))
                .isProblem(422, "policy-violation", "100");
    }

    @Test
    void a_chain_of_nine_is_refused_with_its_limit() {
        String issuer = stack.name("deep");
        String csr = ca.post("/v1/issuers", Map.of("name", issuer, "external", true))
                .json(201)
                .required("csr")
                .stringValue();
        CertificateRequest request = PkiFile.of(csr.getBytes(US_ASCII)).request();
        PrivateKey key = PrivateKey.generate(Catalogue.ML_DSA_65);
        List<Certificate> chain = new ArrayList<>(
                List.of(authority(Name.parse("CN=Far Root"), key.publicKey()).selfSign(key)));
        while (chain.size() < 8) {
            chain.addFirst(authority(Name.parse("CN=Link " + chain.size()), key.publicKey())
                    .sign(chain.getFirst(), key));
        }
        chain.addFirst(authority(request.subject(), request.publicKey()).sign(chain.getFirst(), key));

        ca.post(
                        "/v1/issuers/" + issuer + "/chain",
                        Map.of("chain", chain.stream().map(Certificate::pem).collect(Collectors.joining())))
                .isProblem(422, "invalid-chain", "a chain may have 8 certificates");
    }

    @Test
    @Tag("slow")
    void a_heap_of_256_mb_bears_large_bodies_stalled_ones_and_passwords_all_at_once() throws Exception {
        UnlockedWallet user = stack.enroll("flooded");
        Map<String, String> deposit = Map.of(
                "serial", Stack.serial(user).toString(),
                "identityKey", PrivateKeyFile.unencrypted(user.identityKey()),
                "kemKey", PrivateKeyFile.unencrypted(user.kemKey()),
                "password", "correct horse");
        Map<String, String> settings = Map.of(
                "_JAVA_OPTIONS", "-Xmx256m",
                "PQTRUST_LIMIT_PROXIES", "127.0.0.1",
                "PQTRUST_LIMIT_BODY_TIME", "5m");
        List<Socket> stalled = new ArrayList<>();
        try (Replica replica = new Replica(stack, KEX, List.of(), settings).awaitStarted();
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            var kex = new Rest("http://127.0.0.1:" + replica.port(Protocol.REST), Map.of());
            ManagedChannel grpc = Grpc.newChannelBuilderForAddress(
                            "127.0.0.1", replica.port(Protocol.GRPC), InsecureChannelCredentials.create())
                    .build();
            try {
                for (int caller = 0; caller < STALLED; caller++) {
                    stalled.add(stall(replica.port(Protocol.REST), caller));
                }
                List<String> outcomes = new ArrayList<>();
                for (Future<String> outcome : threads.invokeAll(flood(kex, grpc, deposit))) {
                    outcomes.add(outcome.get());
                }

                assertThat(outcomes)
                        .contains("404", "429", "RESOURCE_EXHAUSTED", "201")
                        .isSubsetOf("404", "429", "NOT_FOUND", "RESOURCE_EXHAUSTED", "201");
                kex.post("/v1/keys", deposit).json(201);
            } finally {
                grpc.shutdownNow();
                for (Socket socket : stalled) {
                    socket.close();
                }
            }
        }
    }

    private static CertificateDraft authority(Name subject, PublicKey key) {
        return CertificateDraft.authority(
                subject, key, OptionalInt.empty(), Instant.now(), Instant.now().plusSeconds(3600));
    }

    private static List<Callable<String>> flood(Rest kex, ManagedChannel grpc, Map<String, String> deposit) {
        byte[] signature = new byte[NEARLY_LARGEST];
        byte[] json = ("{\"signature\": \"" + Base64.getEncoder().encodeToString(signature) + "\"}").getBytes(US_ASCII);
        var answer = AnswerLoginRequest.newBuilder()
                .setSignature(ByteString.copyFrom(signature))
                .build();
        List<Callable<String>> calls = new ArrayList<>();
        for (int caller = 0; caller < 100; caller++) {
            String address = address(caller);
            calls.add(() -> post(kex, address, BodyPublishers.ofByteArray(json)));
            calls.add(() -> post(kex, address, BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(json))));
            calls.add(() -> {
                try {
                    return LoginServiceGrpc.newBlockingStub(grpc)
                            .answerLogin(answer)
                            .toString();
                } catch (StatusRuntimeException e) {
                    return e.getStatus().getCode().name();
                }
            });
            if (caller % 5 == 0) {
                calls.add(() -> String.valueOf(kex.with("X-Forwarded-For", address)
                        .post("/v1/keys", deposit)
                        .status()));
            }
        }
        return calls;
    }

    private static String post(Rest kex, String address, BodyPublisher body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(kex.base() + "/v1/logins/unknown/answer"))
                .header("X-Forwarded-For", address)
                .timeout(Timeouts.LIMIT)
                .POST(body)
                .build();
        return String.valueOf(
                kex.http().send(request, HttpResponse.BodyHandlers.discarding()).statusCode());
    }

    private static Socket stall(int port, int caller) throws IOException {
        var socket = new Socket(InetAddress.getLoopbackAddress(), port);
        String start =
                "POST /v1/logins HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: %s\r\nContent-Length: 16000\r\n\r\n{"
                        .formatted(address(caller));
        socket.getOutputStream().write(start.getBytes(US_ASCII));
        return socket;
    }

    /** Only ever a header's text. */
    private static String address(int caller) {
        return "192.0.2." + caller % 250;
    }
}
