package io.pqtrust.e2e;

import static io.pqtrust.client.Service.KEX;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.Wallet;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificatePath;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The command as scripts use it: its JSON, its files and its exit status. */
@StackTest
@Tag("slow")
class CliIT {
    private final Stack stack;
    private final Cli cli;

    @TempDir
    Path dir;

    CliIT(Stack stack) {
        this.stack = stack;
        this.cli = stack.cli().asProcess();
    }

    @Test
    void two_users_agree_on_a_key_until_one_is_revoked() throws IOException {
        String alice = stack.name("alice");
        String bob = stack.name("bob");
        cli.json(0, "enroll", alice, "--subject", "CN=Alice,O=Bank A");
        JsonNode enrolled = cli.json(
                0, "enroll", bob, "--subject", "CN=Bob,O=Bank B", "--sig", "ML-DSA-87", "--kem", "ML-KEM-1024");
        String identity = enrolled.at("/identity/serial").stringValue();
        String kem = enrolled.at("/kem/serial").stringValue();
        JsonNode shown = cli.json(0, "cert", "show", kem);
        assertThat(shown.at("/algorithm").stringValue()).isEqualTo("ML-KEM-1024");
        assertThat(shown.at("/anchor/state").stringValue()).isEqualTo("anchored");
        assertPrivate(stack.client().wallets().read(bob).path());

        JsonNode login = cli.json(0, "login", alice);
        assertThat(Instant.parse(login.at("/expiresAt").stringValue())).isInTheFuture();
        stack.anonymous(KEX)
                .withToken(login.at("/token").stringValue())
                .get("/v1/exchanges")
                .json(200);

        Path sent = dir.resolve("sent.key");
        Path received = dir.resolve("received.key");
        String id = cli.json(0, "exchange", "send", "--from", alice, "--to", identity, "--key-out", sent)
                .at("/id")
                .stringValue();
        cli.json(0, "exchange", "receive", id, "--as", bob, "--key-out", received);
        assertThat(received).hasSize(32).hasSameBinaryContentAs(sent);
        assertPrivate(sent);
        assertPrivate(received);

        assertThat(cli.json(0, "cert", "verify", kem).at("/valid").booleanValue())
                .isTrue();
        JsonNode revoked = cli.json(0, "cert", "revoke", identity, "--reason", "key-compromise", "--wait");
        assertThat(revoked.at("/revocation/anchor/state").stringValue()).isEqualTo("anchored");
        stack.awaitSettled();
        JsonNode verdict = cli.json(1, "cert", "verify", kem);
        assertThat(verdict.at("/valid").booleanValue()).isFalse();
        assertThat(verdict.at("/reason").stringValue()).contains("revoked", "key compromise");

        Path refused = dir.resolve("refused.key");
        assertThat(cli.run("exchange", "send", "--from", alice, "--to", bob, "--key-out", refused)
                        .exited(1)
                        .err())
                .contains(identity, "revoked", "key compromise");
        assertThat(refused).doesNotExist();
    }

    @Test
    void a_request_becomes_a_chain_that_is_listed_and_verifies() throws IOException {
        CertificateRequest request = stack.request("server");
        Path csr = Files.writeString(dir.resolve("request.pem"), request.pem());
        Path out = dir.resolve("chain.pem");

        JsonNode issued = cli.json(
                0, "cert", "issue", "--csr", csr, "--profile", "identity", "--issuer", "default", "--wait", "-o", out);

        List<Certificate> chain = PkiFile.of(Files.readAllBytes(out)).certificates();
        String serial = chain.getFirst().serial().toString();
        CertificatePath.verify(chain);
        assertThat(chain.getFirst().publicKey()).isEqualTo(request.publicKey());
        assertThat(issued.at("/serial").stringValue()).isEqualTo(serial);
        assertThat(issued.at("/anchor/state").stringValue()).isEqualTo("anchored");
        assertThat(cli.json(0, "cert", "list").at("/certificates/0/serial").stringValue())
                .isEqualTo(serial);
        assertThat(cli.json(0, "cert", "verify", out).at("/valid").booleanValue())
                .isTrue();
    }

    @Test
    void an_exported_key_is_the_one_that_was_certified() throws IOException {
        Wallet wallet = stack.enroll("carol").wallet();
        Path out = dir.resolve("kem.pem");

        cli.json(0, "key", "export", wallet.name(), "--kem", "--no-password", "-o", out);

        byte[] pkcs8 =
                PkiFile.of(Files.readAllBytes(out)).labelled("PRIVATE KEY").getFirst();
        assertThat(PrivateKey.decode(Secret.of(pkcs8)).publicKey())
                .isEqualTo(wallet.kem().certificate().publicKey());
        assertPrivate(out);
    }

    @Test
    void the_stacks_env_file_is_enough_and_a_refusal_exits_with_1() {
        Cli bare = new Cli(Map.of("PQTRUST_HOME", dir.toString())).asProcess();
        Serial unknown = Serial.random();

        JsonNode error =
                bare.json(1, "cert", "show", unknown, "--env-file", stack.dir().resolve("env"));

        assertThat(error.at("/code").stringValue()).isEqualTo("unknown-certificate");
        assertThat(error.at("/error").stringValue()).contains(unknown.toString());
    }

    @Test
    void wrong_usage_and_unreadable_input_exit_with_2() throws IOException {
        Path csr = Files.writeString(
                dir.resolve("cut.pem"), stack.request("cut").pem().substring(0, 500));
        Path out = dir.resolve("chain.pem");

        assertThat(cli.json(2, "enroll", "nobody").at("/error").stringValue()).contains("--subject");
        assertThat(cli.json(2, "cert", "issue", "--csr", csr, "-o", out)
                        .at("/error")
                        .stringValue())
                .contains("cut short");
        assertThat(out).doesNotExist();
    }

    @Test
    void an_unreachable_service_exits_with_3() {
        String nobody = "127.0.0.1:" + FreePorts.find();

        assertThat(cli.json(3, "cert", "list", "--ca-url", "http://" + nobody)
                        .at("/error")
                        .stringValue())
                .contains(nobody);
    }

    private static void assertPrivate(Path file) throws IOException {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }
}
