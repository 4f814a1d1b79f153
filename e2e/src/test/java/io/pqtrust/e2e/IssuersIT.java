package io.pqtrust.e2e;

import static io.pqtrust.client.Service.CA;
import static io.pqtrust.client.Service.LEDGER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.IssuerPolicy;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Wallet;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Issuers, their policies and the trust list's, as an operator sets them. */
@StackTest
@Tag("slow")
class IssuersIT {
    private static final Algorithm P256 = Catalogue.named("P-256");

    private final Stack stack;
    private final TrustListEditor governor;

    @TempDir
    Path dir;

    IssuersIT(Stack stack) {
        this.stack = stack;
        this.governor = new TrustListEditor(stack);
    }

    @Test
    void a_classical_key_needs_the_allowance_of_the_trust_list_and_of_the_issuer() throws IOException {
        governor.allow(false, false);
        String issuer = create(Map.of()).at("/name").stringValue();
        Path csr = Files.writeString(
                dir.resolve("request.pem"),
                CertificateRequest.create(Name.parse("CN=Legacy"), PrivateKey.generate(P256))
                        .pem());
        assertThat(refusal(P256, issuer)).contains("is classical", "the trust list does not allow classical");

        assertThat(stack.cli()
                        .json(0, "trust", "change", "--allow-classical")
                        .at("/policy/allowClassical")
                        .asBoolean())
                .isTrue();
        assertThat(refusal(P256, issuer)).contains("the issuer " + issuer + " does not allow classical");

        stack.cli().json(0, "issuer", "policy", issuer, "--allow-classical");
        JsonNode issued = stack.cli()
                .json(0, "cert", "issue", "--csr", csr, "--issuer", issuer, "--wait", "-o", dir.resolve("chain.pem"));
        Serial serial = Serial.parse(issued.at("/serial").stringValue());
        assertThat(stack.client().ledger().verify(serial).getValid()).isTrue();

        governor.allow(false, false);
        assertThat(stack.client().certificates().verify(serial).getCode()).isEqualTo("policy-violation");
        assertThat(stack.client().ledger().verify(serial).getCode()).isEqualTo("policy-violation");
    }

    @Test
    void a_classical_issuer_stops_signing_when_its_own_allowance_is_taken_away() {
        governor.allow(true, false);
        String issuer = governor.issuer(P256);
        stack.client().issuers().setPolicy(issuer, IssuerPolicy.getDefaultInstance());

        assertThat(refusal(Catalogue.ML_DSA_65, issuer)).contains("ECDSA-P256 is classical");
    }

    @Test
    void no_change_is_signed_on_a_history_other_than_the_pinned_one() throws IOException {
        Path other = Files.writeString(dir.resolve("other.pem"), new TestConsortium().trustListFile());

        assertThat(stack.cli()
                        .json(1, "trust", "change", "--minimum-level", "2", "--trust", other)
                        .at("/code")
                        .stringValue())
                .isEqualTo("untrusted");
    }

    @Test
    void the_ledger_finds_a_certificate_by_its_full_name() {
        Wallet user = stack.enroll("alice").wallet();
        CertificateRef ref = CertificateRef.of(
                user.identity().certificate(), user.identity().chain().get(1));
        String path = "/v1/ledger/certificates/" + ref.serial() + "/verification?issuerKeyHash=";

        assertThat(stack.admin(LEDGER)
                        .get(path + ref.issuerKeyHash())
                        .json(200)
                        .at("/valid")
                        .asBoolean())
                .isTrue();
        stack.admin(LEDGER).get(path + "0".repeat(64)).isProblem(404, "unknown-certificate", "is not on the ledger");
    }

    @Test
    void an_experimental_algorithm_is_off_until_it_is_allowed() {
        governor.allow(false, true);
        assertThat(refusal(Catalogue.named("Falcon-512"), "default"))
                .contains("is experimental", "the issuer default does not allow experimental");
        stack.admin(CA)
                .post("/v1/issuers", Map.of("name", "falcon", "algorithm", "Falcon-512"))
                .isProblem(422, "policy-violation", "the new issuer falcon does not allow experimental");
        stack.admin(CA).get("/v1/issuers/falcon").isProblem(404, "unknown-issuer", "there is no issuer");
    }

    @Test
    void an_issuer_certifies_only_its_algorithms_and_its_level() {
        String listed = stack.name("listed");
        JsonNode created = stack.cli()
                .json(0, "issuer", "create", listed, "--algorithm", "ml_dsa_87", "--allow", "mldsa87,ML-KEM-1024");
        assertThat(created.at("/certificate/anchor/state").stringValue()).isEqualTo("anchored");
        assertThat(refusal(Catalogue.ML_DSA_65, listed)).contains("allows only [ML-DSA-87, ML-KEM-1024]");

        String strict =
                create(Map.of("policy", Map.of("minimumLevel", 3))).at("/name").stringValue();
        assertThat(refusal(Catalogue.ML_DSA_44, strict)).contains("level 2", "demands 3");
        assertThatThrownBy(() -> stack.client()
                        .enroll(
                                "weak",
                                EnrollmentOptions.of("CN=Weak")
                                        .withIssuer(strict)
                                        .withKem(Catalogue.ML_KEM_512)))
                .hasMessageContaining("demands 3");
        assertThat(stack.client().wallets().contains("weak")).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name      | default    | 409 | already-exists        | exists
            name      | Not a name | 400 | invalid-request       | lower-case letters
            algorithm | ML-KEM-768 | 400 | unsupported-algorithm | cannot sign
            algorithm | Dilithium3 | 400 | unsupported-algorithm | ML-DSA-65
            algorithm | Rainbow    | 400 | unsupported-algorithm | broke it
            algorithm | XMSS       | 400 | unsupported-algorithm | stateful
            parent    | nobody     | 404 | unknown-issuer        | no issuer
            """)
    void a_bad_issuer_is_refused_with_the_cause(String field, String value, int status, String code, String cause) {
        Map<String, Object> request = new HashMap<>(Map.of("name", "refused"));
        request.put(field, value);
        stack.admin(CA).post("/v1/issuers", request).isProblem(status, code, cause);
        stack.admin(CA).get("/v1/issuers/refused").isProblem(404, "unknown-issuer", "there is no issuer");
    }

    @Test
    void a_new_root_anchors_once_a_change_signed_elsewhere_admits_it() {
        String root = create(Map.of("root", true)).at("/name").stringValue();
        Path pem = dir.resolve("root.pem");
        Path change = dir.resolve("change.pem");
        JsonNode shown = stack.cli().json(0, "issuer", "show", root, "-o", pem);
        assertThat(shown.at("/certificate/anchor/state").stringValue()).isEqualTo("pending");

        assertThat(stack.cli()
                        .with("PQTRUST_GOVERNANCE_KEY", "")
                        .json(0, "trust", "change", "--add-root", pem, "--allow-any-name", "-o", change)
                        .at("/missingSignatures")
                        .asInt())
                .isOne();
        stack.cli().json(1, "trust", "submit", change);
        stack.cli().json(0, "trust", "sign", change, "--key", stack.setting("PQTRUST_GOVERNANCE_KEY"));
        stack.cli().json(0, "trust", "submit", change);

        stack.client()
                .certificates()
                .awaitAnchored(Serial.parse(shown.at("/certificate/serial").stringValue()));
        // A client that pinned the first trust list follows the change by itself.
        try (PqTrust client = stack.clientSettings()
                .trust(Path.of(stack.setting("PQTRUST_TRUST_LIST")))
                .build()) {
            Wallet user = client.enroll(
                            stack.name("user"), EnrollmentOptions.of("CN=User").withIssuer(root))
                    .wallet();
            assertThat(client.session(user.name())
                            .directory()
                            .find(user.identity().serial())
                            .identity())
                    .isEqualTo(user.identity().certificate());
        }
    }

    @Test
    void a_confined_root_certifies_its_own_users_and_hosts_and_no_others() {
        String root = create(Map.of("root", true, "subject", "O=Bank Z,CN=Root CA"))
                .at("/name")
                .stringValue();
        Path pem = dir.resolve("confined.pem");
        stack.cli().json(0, "issuer", "show", root, "-o", pem);
        stack.cli().json(0, "trust", "change", "--add-root", pem, "--permitted-name", "DNS:*.z.example");

        try (PqTrust client = stack.clientSettings()
                .trust(Path.of(stack.setting("PQTRUST_TRUST_LIST")))
                .build()) {
            Wallet user = client.enroll(
                            stack.name("user"),
                            EnrollmentOptions.of("CN=zoe.smith,O=Bank Z").withIssuer(root))
                    .wallet();
            assertThat(client.session(user.name()).directory().find("zoe.smith").serial())
                    .isEqualTo(user.identity().serial());

            var server = IssueCertificateRequest.newBuilder()
                    .setIssuer(root)
                    .setProfile("tls-server")
                    .setCsr(ByteString.copyFrom(CertificateRequest.create(
                                    Name.parse("CN=www.z.example"), PrivateKey.generate(Catalogue.ML_DSA_65))
                            .der()))
                    .addAltNames("DNS:www.z.example");
            client.certificates()
                    .awaitAnchored(Serial.parse(
                            client.certificates().issue(server.build()).getSerial()));
            assertThatThrownBy(() -> client.certificates()
                            .issue(server.addAltNames("DNS:www.a.example").build()))
                    .hasMessageContainingAll("the trust list does not let", "www.a.example");
            assertThatThrownBy(() -> client.enroll(
                            stack.name("user"),
                            EnrollmentOptions.of("CN=Alice,O=Bank A").withIssuer(root)))
                    .hasMessageContaining("O=Bank Z");
        }
    }

    @Test
    void the_command_and_the_route_show_one_catalogue() {
        JsonNode served = stack.anonymous(CA).get("/v1/algorithms").json(200).at("/algorithms");
        assertThat(served.findValuesAsString("name"))
                .containsExactlyElementsOf(
                        Catalogue.all().stream().map(Algorithm::name).toList());
        assertThat(stack.cli().json(0, "algorithms").at("/algorithms").findValuesAsString("oid"))
                .isEqualTo(served.findValuesAsString("oid"));
    }

    @Test
    void level_one_certificates_are_smaller_than_xus() {
        String issuer = governor.issuer(Catalogue.ML_DSA_44);
        EnrollmentOptions options = EnrollmentOptions.of("C=DE,O=Bank A,CN=Alice Example")
                .withIssuer(issuer)
                .withSignature(Catalogue.ML_DSA_44)
                .withKem(Catalogue.ML_KEM_512);
        Wallet user = stack.client().enroll(stack.name("small"), options).wallet();
        int identity = user.identity().certificate().der().length;
        int kem = user.kem().certificate().der().length;

        IO.println("ML-DSA-44 identity certificate: " + identity + " B; ML-KEM-512 certificate: " + kem + " B");
        assertThat(identity).isLessThan(4380);
        assertThat(kem).isLessThan(3865);
    }

    private JsonNode create(Map<String, Object> fields) {
        Map<String, Object> request = new HashMap<>(fields);
        request.put("name", stack.name("issuer"));
        return stack.admin(CA).post("/v1/issuers", request).json(201);
    }

    private String refusal(Algorithm key, String issuer) {
        byte[] csr = CertificateRequest.create(Name.parse("CN=Refused"), PrivateKey.generate(key))
                .der();
        String foretold =
                stack.client().issuers().algorithm(issuer, key).getIssuable().getReason();
        stack.admin(CA).postCsr("/v1/certificates?issuer=" + issuer, csr).isProblem(422, "policy-violation", foretold);
        return foretold;
    }
}
