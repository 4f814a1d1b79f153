package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.Wallet;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Pem;
import io.pqtrust.pki.x509.Usage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * OpenSSL, keytool and pkilint, for each standard and classical algorithm that they know. The heartbeats of SLH-DSA's
 * issuers slow all that follows, so this class comes last, and they come last in it.
 */
@StackTest
@Tag("openssl")
@Order(Integer.MAX_VALUE - 3)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OtherToolsIT {
    private static final String PKILINT = System.getenv("PKILINT");

    private final Stack stack;
    private final TrustListEditor governor;
    private String issuer;

    @TempDir
    Path dir;

    OtherToolsIT(Stack stack) {
        this.stack = stack;
        this.governor = new TrustListEditor(stack);
    }

    @BeforeAll
    void allowClassical() {
        assertThat(PKILINT)
                .as("PKILINT must name pkilint's program lint_pkix_cert")
                .isNotBlank();
        governor.allow(true, false);
        issuer = governor.issuer(Catalogue.ML_DSA_65);
    }

    static Stream<Algorithm> knownToOpenSsl() {
        return Catalogue.all().stream()
                .filter(algorithm -> algorithm.kind() == Algorithm.Kind.SIGNATURE
                        && EnumSet.of(Algorithm.Status.STANDARD, Algorithm.Status.CLASSICAL)
                                .contains(algorithm.status()));
    }

    /** SLH-DSA's parameter sets with small signatures take seconds for each. */
    static Stream<Algorithm> slowToSign() {
        return knownToOpenSsl().filter(algorithm -> algorithm.name().matches("SLH-DSA.*s"));
    }

    static Stream<Algorithm> quickToSign() {
        return knownToOpenSsl().filter(algorithm -> slowToSign().noneMatch(algorithm::equals));
    }

    static Stream<Algorithm> knownToKeytool() {
        return knownToOpenSsl().filter(algorithm -> algorithm.family() != Algorithm.Family.SLH_DSA);
    }

    @ParameterizedTest
    @MethodSource("quickToSign")
    void an_issuer_of_that_algorithm_certifies_openssls_request_and_openssl_verifies_it(Algorithm algorithm)
            throws IOException {
        Path csr = dir.resolve("request.pem");
        List<Object> command = new ArrayList<>(List.of(
                "req",
                "-new",
                "-config",
                "/dev/null",
                "-noenc",
                "-keyout",
                dir.resolve("key.pem"),
                "-subj",
                "/C=DE/O=Bank A/CN=Alice",
                "-out",
                csr,
                "-newkey"));
        command.addAll(
                switch (algorithm.family()) {
                    case ECDSA -> List.of("EC", "-pkeyopt", "ec_paramgen_curve:P-" + bits(algorithm));
                    case RSA -> List.of("rsa:" + bits(algorithm));
                    default -> List.of(algorithm.name());
                });
        OpenSslIT.openssl(command.toArray()).exited(0);

        List<Certificate> chain = issue(csr, governor.issuer(algorithm));

        assertThat(chain.subList(0, 2))
                .allSatisfy(certificate ->
                        assertThat(certificate.publicKey().algorithm()).isEqualTo(algorithm));
        verify(chain);
        lint(chain.getFirst());
    }

    @ParameterizedTest
    @MethodSource("slowToSign")
    @Tag("slow")
    @Order(Integer.MAX_VALUE)
    void so_does_an_issuer_that_is_slow_to_sign(Algorithm algorithm) throws IOException {
        an_issuer_of_that_algorithm_certifies_openssls_request_and_openssl_verifies_it(algorithm);
    }

    @ParameterizedTest
    @MethodSource("knownToKeytool")
    void keytools_request_gets_a_chain_that_keytool_installs(Algorithm algorithm) throws IOException {
        List<String> generate =
                new ArrayList<>(List.of("-genkeypair", "-dname", "CN=Alice, O=Bank A, C=DE", "-keyalg"));
        generate.addAll(
                switch (algorithm.family()) {
                    case ECDSA -> List.of("EC", "-groupname", "secp" + bits(algorithm) + "r1");
                    case RSA -> List.of("RSA", "-keysize", bits(algorithm));
                    default -> List.of(algorithm.name());
                });
        Path csr = dir.resolve("request.pem");
        keytool(generate);
        keytool(List.of("-certreq", "-file", csr.toString()));

        List<Certificate> chain = issue(csr, issuer);

        assertThat(chain.getFirst().publicKey().algorithm()).isEqualTo(algorithm);
        verify(chain);
        Path reply = Files.writeString(dir.resolve("reply.pem"), Pem.encode(chain));
        assertThat(keytool(List.of("-importcert", "-noprompt", "-file", reply.toString()))
                        .err())
                .contains("reply was installed");
    }

    @Test
    void openssl_accepts_an_alternative_signature_chain_as_a_classical_one() throws IOException {
        Algorithm paired = Catalogue.named("Alt-ECDSA-P256-ML-DSA-65");
        String root = governor.issuer(paired, CreateIssuerRequest.newBuilder().setRoot(true));
        governor.admit(stack.client().issuers().certificate(root));
        Path csr = Files.writeString(
                dir.resolve("request.pem"),
                CertificateRequest.create(Name.parse("CN=Alice"), PrivateKey.generate(paired))
                        .pem());

        List<Certificate> chain = issue(
                csr, governor.issuer(paired, CreateIssuerRequest.newBuilder().setParent(root)));

        verify(chain);
        for (Certificate certificate : chain) {
            assertThat(OpenSslIT.openssl("x509", "-in", write("one.pem", certificate), "-noout", "-text")
                            .exited(0)
                            .out())
                    .contains("Signature Algorithm: ecdsa-with-SHA256", "Public Key Algorithm: id-ecPublicKey");
            lint(certificate);
        }
    }

    @ParameterizedTest
    @MethodSource("io.pqtrust.e2e.SecurityLevel#all")
    void pkilint_finds_no_error_in_a_users_chain(SecurityLevel level) throws IOException {
        Wallet user = stack.client()
                .enroll(
                        stack.name("user"),
                        EnrollmentOptions.of("C=DE,O=Bank A,CN=Alice")
                                .withSignature(level.signature())
                                .withKem(level.kem()))
                .wallet();
        for (Certificate certificate : user.kem().chain()) {
            lint(certificate);
        }
    }

    @Test
    void pkilint_does_find_an_error_where_there_is_one() throws IOException {
        PrivateKey key = PrivateKey.generate(Catalogue.named("P-256"));
        Instant now = Instant.now();
        Certificate withoutCertificateSigning = CertificateDraft.authority(
                        Name.parse("CN=Bad"), key.publicKey(), OptionalInt.of(0), now, now.plusSeconds(60))
                .allowing(Usage.DIGITAL_SIGNATURE)
                .selfSign(key);
        assertThat(errors(withoutCertificateSigning)).isNotEmpty();
    }

    private List<Certificate> issue(Path csr, String by) throws IOException {
        IssueCertificateRequest request = IssueCertificateRequest.newBuilder()
                .setCsr(ByteString.copyFrom(Files.readAllBytes(csr)))
                .setIssuer(by)
                .build();
        return PkiFile.of(stack.client()
                        .certificates()
                        .issue(request)
                        .getPemBytes()
                        .toByteArray())
                .certificates();
    }

    private void verify(List<Certificate> chain) throws IOException {
        Path file = Files.writeString(dir.resolve("chain.pem"), Pem.encode(chain));
        assertThat(OpenSslIT.openssl(
                                "verify",
                                "-x509_strict",
                                "-check_ss_sig",
                                "-trusted",
                                write("root.pem", chain.getLast()),
                                "-untrusted",
                                file,
                                file)
                        .exited(0)
                        .out())
                .contains("OK");
    }

    private void lint(Certificate certificate) throws IOException {
        assertThat(errors(certificate))
                .as("pkilint on %s", certificate.publicKey().algorithm())
                .isEmpty();
    }

    private List<String> errors(Certificate certificate) throws IOException {
        ProcessResult report = ProcessResult.run(
                List.of(
                        PKILINT,
                        "lint",
                        "--severity",
                        "ERROR",
                        "--format",
                        "JSON",
                        write("lint.pem", certificate).toString()),
                Map.of());
        return report.json(report.status()).required("results").findValuesAsString("code");
    }

    private ProcessResult keytool(List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-J-XX:TieredStopAtLevel=1"));
        command.addAll(arguments);
        command.addAll(List.of(
                "-alias", "alice", "-keystore", dir.resolve("store.p12").toString(), "-storepass:env", "PASSWORD"));
        return ProcessResult.run(command, Map.of("PASSWORD", "a test password")).exited(0);
    }

    private Path write(String name, Certificate certificate) throws IOException {
        return Files.writeString(dir.resolve(name), certificate.pem());
    }

    private static String bits(Algorithm algorithm) {
        return algorithm.name().replaceAll("\\D", "");
    }
}
