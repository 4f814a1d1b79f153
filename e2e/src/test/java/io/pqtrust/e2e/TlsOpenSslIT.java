package io.pqtrust.e2e;

import static io.pqtrust.client.Service.CA;
import static io.pqtrust.client.Service.KEX;
import static io.pqtrust.client.Service.LEDGER;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Pem;
import io.pqtrust.pki.x509.PkiFile;
import io.pqtrust.tls.TestCa;
import io.pqtrust.tls.TlsIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code openssl s_client} against each service. ca-service admits classical clients, and the other two forbid them. */
@StackTest
@Tag("openssl")
class TlsOpenSslIT {
    private static final String HYBRID = "Negotiated TLS1.3 group: X25519MLKEM768";

    @TempDir
    static Path dir;

    private final Stack stack;
    private final Map<Service, Replica> replicas = new EnumMap<>(Service.class);
    private TestCa ca;
    private TestCa classicalCa;

    TlsOpenSslIT(Stack stack) {
        this.stack = stack;
    }

    @BeforeAll
    void start() throws IOException {
        OpenSslIT.requireOpenSsl();
        ca = new TestCa(dir, "ML-DSA-65");
        classicalCa = new TestCa(dir, "ECDSA-P256");
        for (Service service : Service.values()) {
            replicas.put(
                    service,
                    new Replica(
                            stack,
                            service,
                            List.of(ca.server("ML-DSA-65"), classicalCa.server("ECDSA-P256")),
                            Map.of(
                                    "PQTRUST_SERVER_TLS_POST_QUANTUM",
                                    service == CA ? "preferred" : "key-exchange",
                                    "PQTRUST_SERVER_TLS_CLIENT_TRUST",
                                    ca.root().toString())));
        }
        replicas.values().forEach(Replica::awaitStarted);
    }

    @AfterAll
    void stop() {
        replicas.values().forEach(Replica::close);
    }

    @ParameterizedTest
    @EnumSource
    void every_port_is_post_quantum(Service service) {
        Replica replica = replicas.get(service);
        for (int port : List.of(replica.port(Protocol.REST), replica.port(Protocol.GRPC), replica.managementPort())) {
            assertThat(connect(port, ca.root(), List.of()).exited(0).err())
                    .contains(HYBRID, "Signature type: mldsa65", "Verification: OK");
        }
    }

    @ParameterizedTest
    @EnumSource
    void a_classical_client_connects_unless_it_is_forbidden(Protocol protocol) {
        for (String version : List.of("-tls1_3", "-tls1_2")) {
            List<String> options = List.of(version, "-groups", "X25519:P-256", "-sigalgs", "ecdsa_secp256r1_sha256");
            assertThat(connect(replicas.get(CA).port(protocol), classicalCa.root(), options)
                            .exited(0)
                            .err())
                    .contains("X25519, 253 bits", "Verification: OK");
            for (Service strict : List.of(KEX, LEDGER)) {
                assertThat(connect(replicas.get(strict).port(protocol), classicalCa.root(), options)
                                .exited(1)
                                .err())
                        .containsAnyOf("alert handshake failure", "alert protocol version");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void a_client_that_guessed_a_classical_group_is_asked_again(Protocol protocol) {
        assertThat(connect(replicas.get(CA).port(protocol), ca.root(), List.of("-groups", "X25519:X25519MLKEM768"))
                        .exited(0)
                        .err())
                .contains(HYBRID);
    }

    @Test
    void a_client_certificate_must_be_trusted_and_meant_for_a_client() throws IOException {
        String request = "GET /v1/issuers/root/certificate HTTP/1.0\r\n\r\n";
        assertThat(get(request, ca.client("ML-DSA-65")).out()).contains("HTTP/1.1 200");
        for (TlsIdentity wrong : List.of(ca.server("ML-DSA-65"), classicalCa.client("ECDSA-P256"))) {
            Finished refused = get(request, wrong);
            assertThat(refused.out()).doesNotContain("HTTP/");
            assertThat(refused.err()).contains("alert certificate unknown");
        }
    }

    private Finished get(String request, TlsIdentity own) throws IOException {
        List<Certificate> chain =
                PkiFile.of(Files.readAllBytes(own.certificate())).chain();
        Path file = Files.writeString(dir.resolve("own.pem"), Pem.encode(chain));
        Path issuer = Files.writeString(dir.resolve("issuer.pem"), chain.get(1).pem());
        return Finished.run(
                command(
                        replicas.get(CA).port(Protocol.REST),
                        ca.root(),
                        List.of(
                                "-ign_eof",
                                "-cert",
                                file.toString(),
                                "-cert_chain",
                                issuer.toString(),
                                "-key",
                                own.key().toString())),
                Map.of(),
                request);
    }

    private static Finished connect(int port, Path trust, List<String> options) {
        return Finished.run(command(port, trust, options), Map.of());
    }

    private static List<String> command(int port, Path trust, List<String> options) {
        return Stream.concat(
                        Stream.of(
                                System.getenv("OPENSSL"),
                                "s_client",
                                "-brief",
                                "-connect",
                                "127.0.0.1:" + port,
                                "-alpn",
                                "h2,http/1.1",
                                "-verify_return_error",
                                "-verify_hostname",
                                "localhost",
                                "-no-CApath",
                                "-no-CAstore",
                                "-CAfile",
                                trust.toString()),
                        options.stream())
                .toList();
    }
}
