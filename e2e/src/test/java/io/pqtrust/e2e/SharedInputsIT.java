package io.pqtrust.e2e;

import static io.pqtrust.client.Service.CA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.bouncycastle.asn1.pkcs.CertificationRequest;
import org.bouncycastle.asn1.pkcs.CertificationRequestInfo;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** One request from OpenSSL as editors and tools save it, if the samples lie beside the checkout. */
@StackTest
@Tag("slow")
class SharedInputsIT {
    private static final Path INPUTS =
            Stack.CHECKOUT.resolve("../shared/inputs").normalize();

    private final Stack stack;

    @TempDir
    Path dir;

    SharedInputsIT(Stack stack) {
        this.stack = stack;
    }

    @BeforeEach
    void requireInputs() {
        assumeTrue(Files.isDirectory(INPUTS), INPUTS + " is absent");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "clean.pem",
                "bare-base64.txt",
                "binary.der",
                "crlf.pem",
                "indented.pem",
                "keytool-label.pem",
                "latin1-preamble.pem",
                "one-line.pem",
                "text-above.pem",
                "utf16.pem",
                "utf8-bom.pem"
            })
    void every_spelling_yields_the_same_key_and_subject(String name) throws IOException {
        CertificationRequestInfo wanted = CertificationRequest.getInstance(
                        Files.readAllBytes(INPUTS.resolve("binary.der")))
                .getCertificationRequestInfo();

        JsonNode overRest = post(name).json(201);
        issue(name).exited(0);

        for (String pem : List.of(overRest.at("/pem").stringValue(), Files.readString(dir.resolve("chain.pem")))) {
            Certificate leaf = PkiFile.of(pem.getBytes(UTF_8)).certificates().getFirst();
            assertThat(leaf.subject().der()).isEqualTo(wanted.getSubject().getEncoded());
            assertThat(leaf.publicKey().encoded())
                    .isEqualTo(wanted.getSubjectPublicKeyInfo().getEncoded());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bad-truncated.pem        | malformed-file     | 2 | the request is cut short
            bad-signature.der        | bad-signature      | 1 | the request's signature does not verify
            bad-is-a-certificate.pem | wrong-kind-of-file | 2 | this is a certificate, not a request
            """)
    void a_bad_file_is_refused_with_its_cause(String name, String code, int exit, String cause) throws IOException {
        post(name).isProblem(400, code, cause);

        assertThat(issue(name).exited(exit).err()).contains(cause);
        assertThat(dir).isEmptyDirectory();
    }

    private Rest.Answer post(String name) throws IOException {
        return stack.admin(CA).postCsr("/v1/certificates", Files.readAllBytes(INPUTS.resolve(name)));
    }

    private ProcessResult issue(String name) {
        return stack.cli().run("cert", "issue", "--csr", INPUTS.resolve(name), "-o", dir.resolve("chain.pem"));
    }
}
