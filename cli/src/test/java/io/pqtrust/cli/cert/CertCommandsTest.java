package io.pqtrust.cli.cert;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.cli.CliTest;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Pem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class CertCommandsTest extends CliTest {
    private static final TestConsortium CONSORTIUM = new TestConsortium();
    private static final TestUser ALICE = CONSORTIUM.user("Alice");

    private String csr() throws IOException {
        String pem = CertificateRequest.create(Name.parse("CN=A"), ALICE.identityKey())
                .pem();
        return Files.writeString(home.resolve("a.csr"), pem).toString();
    }

    @Test
    void an_invalid_or_unknown_certificate_exits_1_with_the_reason() {
        answer(200, "{\"valid\":false,\"reason\":\"it was revoked\",\"code\":\"certificate-revoked\"}");
        assertThat(run("cert", "verify", "0x0A:1B", "--json"))
                .isEqualTo(new Result(
                        1, "{\"valid\":false,\"reason\":\"it was revoked\",\"code\":\"certificate-revoked\"}\n", ""));

        answer(404, "{\"code\":\"unknown-certificate\",\"detail\":\"never issued\"}");
        assertThat(run("cert", "verify", "0a1b", "--ledger"))
                .isEqualTo(new Result(
                        1,
                        "invalid: never issued; if it is anchored as a digest, as TLS certificates are, verify it without --ledger\n",
                        ""));

        assertThat(requests)
                .containsExactly(
                        "/v1/certificates/0a1b/verification null",
                        "/v1/ledger/certificates/0a1b/verification Bearer secret");
    }

    @Test
    void a_file_is_verified_by_its_leafs_hash_even_if_the_root_comes_first() throws IOException {
        Certificate leaf = ALICE.identity().certificate();
        Files.writeString(
                home.resolve("chain.pem"),
                Pem.encode(List.of(
                        CONSORTIUM.root().certificate(), CONSORTIUM.issuer().certificate(), leaf)));

        run("cert", "verify", file("chain.pem"));

        assertThat(requests)
                .containsExactly("/v1/certificates/" + leaf.serial() + "/verification?sha256=" + Sha256.hex(leaf.der())
                        + " null");
    }

    @Test
    void the_ledger_must_hold_the_very_certificate_in_the_file() throws IOException {
        Files.writeString(home.resolve("a.pem"), ALICE.identity().certificate().pem());
        answer(
                200,
                Fields.json(Fields.of("valid", true)
                        .and("pem", ALICE.kem().certificate().pem())));

        Result result = run("cert", "verify", file("a.pem"), "--ledger");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).contains("another certificate");
    }

    @Test
    void a_file_of_another_kind_is_named_as_such() throws IOException {
        Result result = run("cert", "verify", csr());

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("a.csr: this is a request, not a certificate");
    }

    @Test
    void nothing_is_issued_if_the_output_cannot_be_written() throws IOException {
        for (String out : List.of(file("missing/a.pem"), home.toString(), file("x".repeat(300)))) {
            Result result = run("cert", "issue", "--csr", csr(), "-o", out);

            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err()).contains("cannot write " + out);
        }
        assertThat(requests).isEmpty();
    }

    @Test
    void a_refusal_leaves_an_earlier_output_as_it_was() throws IOException {
        Path out = Files.writeString(home.resolve("a.pem"), "earlier");
        answer(400, "{\"code\":\"unknown-profile\",\"detail\":\"no such profile\"}");

        Result result = run("cert", "issue", "--csr", csr(), "-o", out.toString(), "--json", "--force");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).isEqualTo("{\"error\":\"no such profile\",\"code\":\"unknown-profile\"}\n");
        assertThat(out).hasContent("earlier");
    }

    @Test
    void a_wait_that_runs_out_exits_3_with_the_serial_and_keeps_the_certificate() throws IOException {
        answer(200, "{\"serial\":\"0a1b\",\"pem\":\"chain\",\"anchor\":{\"state\":\"pending\"}}");

        Result result = run("cert", "issue", "--csr", csr(), "-o", file("a.pem"), "--wait", "--timeout=3", "--json");

        assertThat(result.status()).isEqualTo(3);
        assertThat(result.out()).endsWith("\"code\":\"not-anchored\",\"id\":\"0a1b\"}\n");
        assertThat(home.resolve("a.pem")).hasContent("chain");
    }

    @Test
    void other_peoples_text_cannot_drive_the_terminal() {
        String escaped = "Zoë\\u001b[2J\\u009b\\u202e\\u000aforged";
        answer(200, "{\"subject\":\"" + escaped + "\"}");
        Result text = run("cert", "show", "01");
        Result json = run("cert", "show", "01", "--json");
        answer(403, "{\"code\":\"forbidden\",\"detail\":\"" + escaped + "\"}");
        Result error = run("cert", "show", "01");

        assertThat(text.out()).contains(escaped);
        assertThat(error.err()).isEqualTo("pqtrust: " + escaped + "\n");
        assertThat(json.out()).containsIgnoringCase("Zoë\\u001b[2J\\u009b\\u202e\\nforged");
    }
}
