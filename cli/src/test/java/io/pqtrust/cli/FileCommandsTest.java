package io.pqtrust.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Pem;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.List;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileCommandsTest extends CliTest {
    private static final TestConsortium CONSORTIUM = new TestConsortium();
    private static final TestUser ALICE = CONSORTIUM.user("Alice");
    private static final Certificate LEAF = ALICE.identity().certificate();
    private static final Certificate ROOT = CONSORTIUM.root().certificate();
    private static final String CHAIN =
            Pem.encode(List.of(ROOT, LEAF, CONSORTIUM.issuer().certificate()));

    private String saved(String name, String content) throws IOException {
        return Files.writeString(home.resolve(name), content).toString();
    }

    private Result inspect(String content) throws IOException {
        return run("inspect", saved("file", content), "--json");
    }

    private static String start(String type) {
        return "{\"type\":\"" + type + "\",\"algorithm\":\"" + LEAF.publicKey().algorithm() + "\"";
    }

    @Test
    void inspect_names_the_type_and_the_algorithm_with_no_service() throws IOException {
        String request = CertificateRequest.create(Name.parse("CN=Zoë"), ALICE.identityKey())
                .pem();

        assertThat(inspect(LEAF.pem()).out())
                .startsWith(start("certificate"))
                .contains("\"keyUsages\":[\"digitalSignature\"]")
                .doesNotContain("items");
        assertThat(inspect(request).out()).startsWith(start("request")).contains("CN=Zoë", "\"signatureValid\":true");
        assertThat(inspect(Pem.encode("PUBLIC KEY", LEAF.publicKey().encoded())).out())
                .startsWith(start("public-key"));
        assertThat(inspect(CONSORTIUM.trustListFile()).out())
                .startsWith("{\"type\":\"trust-list\"")
                .contains(ROOT.subject().toString());
        assertThat(inspect("ssh-rsa AAAAB3Nza zoe").status()).isEqualTo(2);
        assertThat(requests).isEmpty();
    }

    @Test
    void a_bundle_shows_its_leaf_on_top_and_nothing_secret_of_its_key() throws IOException {
        String bundle = PrivateKeyFile.unencrypted(ALICE.identityKey()) + CHAIN;
        String[] halves = inspect(bundle).out().split("\"items\"", 2);

        assertThat(halves[0]).startsWith(start("certificate")).contains(LEAF.serialText());
        assertThat(halves[1])
                .contains(ROOT.serialText())
                .endsWith(start("private-key") + ",\"publicKeySha256\":\""
                        + Sha256.hex(LEAF.publicKey().encoded()) + "\",\"encrypted\":false,\"certificate\":\""
                        + LEAF.serial() + "\"}]}\n");
        assertThat(run("inspect", file("file")).out())
                .containsPattern("(?s)^type +certificate\n.*\ntype +private-key\n");
    }

    @Test
    void an_encrypted_key_needs_its_password_from_the_keyboard_or_the_environment() throws IOException {
        String key = PrivateKeyFile.encrypted(ALICE.identityKey(), "right".toCharArray());

        Result missing = inspect(key);
        Result beside = inspect(key + LEAF.pem());
        typed.add("wrong");
        Result wrong = inspect(key);
        environment.put("PQTRUST_KEY_PASSWORD", "right");

        assertThat(missing.status()).isEqualTo(2);
        assertThat(missing.err()).contains("an encrypted private key", "set PQTRUST_KEY_PASSWORD");
        assertThat(beside.out()).contains("{\"type\":\"private-key\",\"algorithm\":null,\"encrypted\":true}");
        assertThat(wrong.status()).isEqualTo(1);
        assertThat(wrong.out()).contains("wrong-password");
        assertThat(inspect(key).out()).startsWith(start("private-key")).contains("\"encrypted\":true");
    }

    @Test
    void offline_verification_takes_a_root_or_a_trust_list_and_says_what_it_left_out() throws IOException {
        String chain = saved("chain", CHAIN);

        assertThat(run("cert", "verify", chain, "--offline").status()).isEqualTo(2);
        assertThat(run("cert", "verify", chain, "--offline", "--trust", saved("root", ROOT.pem())))
                .isEqualTo(new Result(0, "valid, but revocation was not checked; give --crl, or verify online\n", ""));
        environment.put("PQTRUST_TRUST", saved("list", CONSORTIUM.trustListFile()));
        assertThat(run("cert", "verify", chain, "--offline", "--json").out())
                .startsWith("{\"valid\":true,\"reason\":null")
                .contains("\"revocationChecked\":false");
        assertThat(requests).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "2999-01-31, 1, 2999-01-31T00:00:00Z",
        "2999-01-31t12:00:00z, 1, 2999-01-31T12:00:00Z",
        "2999-01-31 12:00:00+02:00, 1, 2999-01-31T10:00:00Z",
        "2999-01-31T12:00:00, 2, with its offset",
        "01/02/2030, 2, with its offset"
    })
    void the_time_is_a_date_or_has_an_offset(String time, int status, String shown) throws IOException {
        Result result = run(
                "cert",
                "verify",
                saved("chain", CHAIN),
                "--offline",
                "--trust",
                saved("root", ROOT.pem()),
                "--at",
                time,
                "--json");

        assertThat(result.status()).isEqualTo(status);
        assertThat(result.out()).contains(shown);
    }

    @ParameterizedTest
    @CsvSource({"2.16.840.1.101.3.4.3.32", "2.16.840.1.101.3.4.3.34"})
    void pre_hash_ml_dsa_is_refused_by_name(String oid) throws IOException {
        String der = HexFormat.of().formatHex(ROOT.der());
        String own = HexFormat.of()
                .formatHex(new ASN1ObjectIdentifier(ROOT.publicKey().algorithm().oid()).getEncoded());
        String file = saved(
                "root",
                Pem.encode(
                        "CERTIFICATE",
                        HexFormat.of()
                                .parseHex(der.replace(
                                        own, HexFormat.of().formatHex(new ASN1ObjectIdentifier(oid).getEncoded())))));

        Result result = run("cert", "verify", file, "--offline", "--trust", file);

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).startsWith("invalid").containsPattern("(?i)HashML-DSA|pre-hash");
    }

    @Test
    void a_time_is_never_ignored() throws IOException {
        assertThat(run("cert", "verify", saved("chain", CHAIN), "--at", "2030-01-01")
                        .err())
                .contains("need --offline");
        assertThat(requests).isEmpty();
    }
}
