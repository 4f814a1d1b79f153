package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.Wallet;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Pem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** OpenSSL, which shares no code with pqtrust, as the judge of its certificates and keys. */
@StackTest
@Tag("openssl")
class OpenSslIT {
    private static final String PROGRAM = System.getenv("OPENSSL");
    private static final String PASSWORD = "a password with spaces";

    private final Stack stack;

    @TempDir
    Path dir;

    OpenSslIT(Stack stack) {
        this.stack = stack;
    }

    @BeforeAll
    static void requireOpenSsl() {
        assertThat(PROGRAM)
                .as("OPENSSL must name the program of OpenSSL 3.5 or later")
                .isNotBlank();
        String banner = openssl("version").exited(0).out();
        Matcher version = Pattern.compile("^OpenSSL (\\d+)\\.(\\d+)").matcher(banner);
        assertThat(version.find()
                        && Integer.parseInt(version.group(1)) * 100 + Integer.parseInt(version.group(2)) >= 305)
                .withFailMessage("OPENSSL must name OpenSSL 3.5 or later, and not %s", banner)
                .isTrue();
    }

    @ParameterizedTest
    @MethodSource("io.pqtrust.e2e.SecurityLevel#all")
    void it_accepts_the_identity_and_kem_chains(SecurityLevel level) throws IOException {
        Wallet wallet = stack.enroll("alice", level, stack.client()).wallet();

        for (CertificateChain credential : List.of(wallet.identity(), wallet.kem())) {
            Path chain = Files.writeString(dir.resolve("chain.pem"), credential.pem());
            assertThat(verify(chain).exited(0).out()).contains("OK");
            assertThat(openssl("x509", "-in", chain, "-noout", "-text")
                            .exited(0)
                            .out())
                    .contains("Public Key Algorithm: "
                            + credential.certificate().publicKey().algorithm());
        }
    }

    @Test
    void it_refuses_an_altered_certificate() throws IOException {
        List<Certificate> chain = stack.enroll("alice").wallet().kem().chain();
        byte[] altered = chain.getFirst().der();
        altered[altered.length - 200] ^= 1;

        Path file = Files.writeString(
                dir.resolve("chain.pem"),
                Pem.encode("CERTIFICATE", altered) + chain.get(1).pem());

        assertThat(verify(file).exited(2).err()).contains("certificate signature failure");
    }

    @ParameterizedTest
    @MethodSource("io.pqtrust.e2e.SecurityLevel#all")
    void its_request_gets_a_certificate_for_its_key(SecurityLevel level) {
        Path key = dir.resolve("key.pem");
        Path csr = dir.resolve("request.pem");
        Path chain = dir.resolve("chain.pem");
        openssl(
                        "req",
                        "-new",
                        "-config",
                        "/dev/null",
                        "-newkey",
                        level.signature(),
                        "-noenc",
                        "-keyout",
                        key,
                        "-subj",
                        "/C=DE/O=Bank A, Inc./CN=Alice",
                        "-out",
                        csr)
                .exited(0);

        stack.cli().json(0, "cert", "issue", "--csr", csr, "--wait", "-o", chain);

        verify(chain).exited(0);
        assertThat(openssl("x509", "-in", chain, "-noout", "-pubkey").exited(0).out())
                .isEqualTo(openssl("pkey", "-in", key, "-pubout").exited(0).out());
        assertThat(openssl("x509", "-in", chain, "-noout", "-subject", "-nameopt", "RFC2253")
                        .exited(0)
                        .out())
                .isEqualTo("subject=CN=Alice,O=Bank A\\, Inc.,C=DE\n");
    }

    @ParameterizedTest
    @MethodSource("io.pqtrust.e2e.SecurityLevel#all")
    void it_reads_exported_keys_with_and_without_a_password(SecurityLevel level) {
        Wallet wallet = stack.enroll("alice", level, stack.client()).wallet();

        Map.of("--identity", wallet.identity(), "--kem", wallet.kem()).forEach((which, credential) -> {
            String certified = Pem.encode(
                    "PUBLIC KEY", credential.certificate().publicKey().encoded());
            Path plain = dir.resolve("plain" + which);
            Path encrypted = dir.resolve("encrypted" + which);
            stack.cli().json(0, "key", "export", wallet.name(), which, "--no-password", "-o", plain);
            stack.cli()
                    .with("PQTRUST_KEY_PASSWORD", PASSWORD)
                    .json(0, "key", "export", wallet.name(), which, "-o", encrypted);

            assertThat(openssl("pkey", "-in", plain, "-pubout").exited(0).out()).isEqualTo(certified);
            assertThat(openssl("pkey", "-in", encrypted, "-passin", "env:PASSWORD", "-pubout")
                            .exited(0)
                            .out())
                    .isEqualTo(certified);
            openssl("pkey", "-in", encrypted, "-passin", "pass:wrong", "-pubout")
                    .exited(1);
        });
    }

    private ProcessResult verify(Path chain) {
        return openssl(
                "verify",
                "-x509_strict",
                "-check_ss_sig",
                "-trusted",
                stack.setting("PQTRUST_TRUST"),
                "-untrusted",
                chain,
                chain);
    }

    static ProcessResult openssl(Object... arguments) {
        return ProcessResult.run(
                Stream.concat(Stream.of(PROGRAM), Stream.of(arguments).map(String::valueOf))
                        .toList(),
                Map.of("PASSWORD", PASSWORD));
    }
}
