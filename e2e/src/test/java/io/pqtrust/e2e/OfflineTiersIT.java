package io.pqtrust.e2e;

import static io.pqtrust.e2e.OpenSslIT.openssl;
import static io.pqtrust.e2e.Timeouts.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.ca.v1.GetReceiptResponse;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.Wallet;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.receipt.ReceiptFile;
import io.pqtrust.pki.receipt.ReceiptVerifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A bank's usual shape, made with OpenSSL: an offline root, an offline policy CA, and the issuer. */
@StackTest
@Tag("openssl")
class OfflineTiersIT {
    private static final String EXTENSIONS = """
            basicConstraints=critical,CA:TRUE
            keyUsage=critical,keyCertSign,cRLSign,digitalSignature
            subjectKeyIdentifier=hash
            authorityKeyIdentifier=keyid
            extendedKeyUsage=critical,clientAuth
            certificatePolicies=critical,2.999.1
            policyConstraints=critical,requireExplicitPolicy:0
            """;

    private final Stack stack;

    @TempDir
    Path dir;

    OfflineTiersIT(Stack stack) {
        this.stack = stack;
    }

    @Test
    void users_work_under_each_of_two_roots_until_the_members_revoke_one_policy_ca() throws IOException {
        Files.writeString(dir.resolve("extensions"), EXTENSIONS);
        String profile = stack.name("gold");
        stack.cli().json(0, "profile", "set", profile, "--from", "identity", "--policy", "2.999.1");
        // Both hierarchies count their serials from 1.
        String first = importIssuer(stack.name("first"));
        String second = importIssuer(stack.name("second"));

        try (PqTrust client = stack.clientSettings()
                .trust(Path.of(stack.setting("PQTRUST_TRUST_LIST")))
                .build()) {
            Wallet ann = enroll(client, first, profile);
            Wallet bob = enroll(client, second, profile);
            Wallet leaver = enroll(client, second, profile);
            SharedKey sent = client.session(ann.name()).send(bob.identity().serial());
            assertThat(client.session(bob.name()).receive(sent.id()).key()).isEqualTo(sent.key());

            stack.cli().json(0, "cert", "revoke", leaver.identity().serial(), "--wait");
            Path crl = dir.resolve("issuer.crl");
            Path good = Files.writeString(dir.resolve("good.pem"), bob.kem().pem());
            Path revoked =
                    Files.writeString(dir.resolve("revoked.pem"), leaver.kem().pem());
            Path root = file(second, "root.pem");
            stack.cli().json(0, "cert", "ocsp", good, "--trust", root);
            stack.cli().json(1, "cert", "ocsp", revoked, "--trust", root);
            await("the CRL").untilAsserted(() -> {
                stack.cli().json(0, "issuer", "crl", second, "-o", crl, "--force");
                assertThat(stack.cli()
                                .run("cert", "verify", revoked, "--offline", "--trust", root, "--crl", crl)
                                .out())
                        .contains("was revoked");
            });
            run(
                    "verify -x509_strict -crl_check -policy 2.999.1 -CRLfile",
                    crl,
                    "-trusted",
                    root,
                    "-untrusted",
                    good,
                    good);
            for (Wallet user : List.of(ann, bob)) {
                String issuer = user.name().equals(ann.name()) ? first : second;
                GetReceiptResponse receipt = await("the receipt of a heartbeat")
                        .ignoreExceptions()
                        .until(() -> client.receipts().heartbeat(issuer, ""), Objects::nonNull);
                assertThat(ReceiptVerifier.trusting(PkiFile.of(Files.readAllBytes(file(issuer, "root.pem"))))
                                .verify(ReceiptFile.read(
                                        PkiFile.of(receipt.getPemBytes().toByteArray())))
                                .chain())
                        .startsWith(user.identity().chain().get(1));
            }
            stack.awaitSettled();
            stack.cli().json(0, "audit");

            stack.cli().json(0, "trust", "change", "--revoke-ca", file(first, "policy.pem"));

            await("the revocation")
                    .untilAsserted(() -> assertThatThrownBy(() -> client.session(bob.name())
                                    .send(ann.identity().serial()))
                            .hasMessageContaining("revoked the CA"));
            assertThatThrownBy(() -> stack.login(client.session(ann.name()))).hasMessageContaining("revoked the CA");
            assertThatThrownBy(() -> enroll(client, first, profile)).hasMessageContaining("revoked the CA");
            assertThat(stack.login(client.session(bob.name()))).isNotEmpty();
        }
    }

    private String importIssuer(String name) {
        Path root = file(name, "root.pem");
        Path rootKey = file(name, "root.key");
        Path policy = file(name, "policy.pem");
        Path policyKey = file(name, "policy.key");
        Path csr = file(name, "csr");
        Path signed = file(name, "pem");
        Path bundle = file(name, "p12");
        Path extensions = dir.resolve("extensions");
        String request = "req -config /dev/null -newkey ML-DSA-65 -noenc";
        run(
                request + " -x509 -days 900 -set_serial 1 -addext basicConstraints=critical,CA:TRUE"
                        + " -addext keyUsage=critical,keyCertSign,cRLSign -addext subjectKeyIdentifier=hash -subj",
                "/CN=Root " + name,
                "-keyout",
                rootKey,
                "-out",
                root);
        run(request + " -subj", "/CN=Policy " + name, "-keyout", policyKey, "-out", csr);
        run(
                "x509 -req -days 800 -set_serial 2 -in",
                csr,
                "-CA",
                root,
                "-CAkey",
                rootKey,
                "-extfile",
                extensions,
                "-out",
                policy);
        stack.cli().json(0, "issuer", "create", name, "--external", csr, "--force");
        run(
                "x509 -req -days 700 -set_serial 3 -in",
                csr,
                "-CA",
                policy,
                "-CAkey",
                policyKey,
                "-extfile",
                extensions,
                "-out",
                signed);
        run("pkcs12 -export -nokeys -passout pass:ceremony -in", signed, "-certfile", policy, "-out", bundle);

        Cli cli = stack.cli().with("PQTRUST_KEY_PASSWORD", "ceremony");
        assertThat(cli.run("issuer", "import", name, root, bundle).exited(0).err())
                .contains("--add-root FILE --offline`");
        cli.json(
                0, "trust", "change", "--add-root", root, "--allow-any-name", "--offline", "--organisation", "Org1MSP");
        return name;
    }

    private Wallet enroll(PqTrust client, String issuer, String profile) {
        String name = stack.name("user");
        return client.enroll(
                        name,
                        EnrollmentOptions.of("CN=" + name).withIssuer(issuer).withProfile(profile))
                .wallet();
    }

    private Path file(String issuer, String suffix) {
        return dir.resolve(issuer + "." + suffix);
    }

    private static void run(String words, Object... more) {
        openssl(Stream.concat(Stream.of(words.split(" ")), Stream.of(more)).toArray())
                .exited(0);
    }
}
