package io.pqtrust.e2e;

import static io.pqtrust.client.Service.CA;
import static io.pqtrust.client.Service.KEX;
import static io.pqtrust.client.Service.LEDGER;
import static io.pqtrust.e2e.Timeouts.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Pem;
import io.pqtrust.pki.x509.RevocationList;
import io.pqtrust.tls.TestCa;
import io.pqtrust.tls.TlsIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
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
import org.junit.jupiter.params.provider.CsvSource;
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
    private TlsIdentity served;

    TlsOpenSslIT(Stack stack) {
        this.stack = stack;
    }

    @BeforeAll
    void start() throws IOException {
        OpenSslIT.requireOpenSsl();
        ca = new TestCa(dir, "ML-DSA-65");
        classicalCa = new TestCa(dir, "ECDSA-P256");
        served = ca.server("ML-DSA-65");
        // With the issuing CA in this file, a client need send only its own certificate.
        List<Certificate> chain =
                PkiFile.of(Files.readAllBytes(served.certificate())).chain();
        Path clients = Files.writeString(dir.resolve("clients.pem"), Pem.encode(chain.subList(1, chain.size())));
        for (Service service : Service.values()) {
            replicas.put(
                    service,
                    new Replica(
                            stack,
                            service,
                            List.of(served, classicalCa.server("ECDSA-P256")),
                            Map.of(
                                    "PQTRUST_SERVER_TLS_POST_QUANTUM",
                                    service == CA ? "preferred" : "key-exchange",
                                    "PQTRUST_SERVER_TLS_CLIENT_TRUST",
                                    clients.toString())));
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
            ProcessResult refused = get(request, wrong);
            assertThat(refused.out()).doesNotContain("HTTP/");
            assertThat(refused.err()).contains("alert certificate unknown");
        }
    }

    /** The replicas go on running, and take up each certificate from their files. */
    @ParameterizedTest
    @CsvSource({"good, ", "revoked, depth=0", "cascaded, depth=1"})
    void with_crls_it_agrees_with_the_ca_and_the_sdk(String fate, String depth) throws Exception {
        PqTrust operator = stack.client();
        String name = stack.name("servers");
        operator.issuers().create(CreateIssuerRequest.newBuilder().setName(name).build());
        Certificate issuer = operator.issuers().certificate(name);
        var server = new EstDevice("CN=localhost", "localhost", PrivateKey.generate(Catalogue.ML_DSA_65));
        Certificate own = server.get(stack.admin(CA), name + ".tls-server/simpleenroll");
        boolean good = fate.equals("good");
        if (!good) {
            Certificate revoked = fate.equals("cascaded") ? issuer : own;
            operator.certificates().revoke(revoked.serial(), RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
            await("the CRL to list it")
                    .until(() -> Problems.refusal(() -> RevocationList.decode(
                                            operator.issuers().crl(fate.equals("cascaded") ? "root" : name))
                                    .requireGood(revoked, Instant.now()))
                            .isPresent());
        }
        Path trust = Files.writeString(
                dir.resolve("trust.pem"),
                operator.issuers().certificate("root").pem()
                        + Pem.encode("X509 CRL", operator.issuers().crl("root"))
                        + Pem.encode("X509 CRL", operator.issuers().crl(name)));
        assertThat(operator.certificates().verify(own.serial()).getValid()).isEqualTo(good);

        serve(server.save(dir, own, issuer));
        try {
            for (Protocol protocol : Protocol.values()) {
                ProcessResult judged = connect(replicas.get(CA).port(protocol), trust, List.of("-crl_check_all"));
                try (PqTrust client =
                        replicas.get(CA).client(protocol).tlsTrust(trust).build()) {
                    if (good) {
                        assertThat(judged.exited(0).err()).contains(HYBRID, "Verification: OK");
                        assertThat(client.issuers().get(name).getName()).isEqualTo(name);
                    } else {
                        assertThat(judged.exited(1).err()).contains("certificate revoked", depth);
                        assertThatThrownBy(() -> client.issuers().get(name))
                                .hasMessageContainingAll("not accepted", "revocation");
                    }
                }
            }
        } finally {
            serve(ca.server("ML-DSA-65"));
        }
    }

    private void serve(TlsIdentity identity) throws IOException {
        Files.write(served.certificate(), Files.readAllBytes(identity.certificate()));
        Files.write(served.key(), Files.readAllBytes(identity.key()));
    }

    private ProcessResult get(String request, TlsIdentity own) throws IOException {
        List<Certificate> chain =
                PkiFile.of(Files.readAllBytes(own.certificate())).chain();
        Path file = Files.writeString(dir.resolve("own.pem"), chain.getFirst().pem());

        return ProcessResult.run(
                command(
                        replicas.get(CA).port(Protocol.REST),
                        ca.root(),
                        List.of(
                                "-ign_eof",
                                "-cert",
                                file.toString(),
                                "-key",
                                own.key().toString())),
                Map.of(),
                request);
    }

    private static ProcessResult connect(int port, Path trust, List<String> options) {
        return ProcessResult.run(command(port, trust, options), Map.of());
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
