package io.pqtrust.pki.x509;

import static io.pqtrust.api.ProblemCode.BAD_SIGNATURE;
import static io.pqtrust.api.ProblemCode.MALFORMED_FILE;
import static io.pqtrust.api.ProblemCode.WRONG_KIND_OF_FILE;
import static io.pqtrust.pki.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pqtrust.pki.Problems;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PkiFileTest {
    private static final TestUser ALICE = new TestConsortium().user("Alice");
    private static final Certificate CERTIFICATE = ALICE.identity().certificate();
    private static final CertificateRequest REQUEST =
            CertificateRequest.create(Name.parse("CN=Zoë"), ALICE.identityKey());
    private static final String BOM = Character.toString(0xfeff);

    static Stream<Named<byte[]>> forms() {
        String pem = REQUEST.pem();
        return Stream.of(
                Named.of("DER", REQUEST.der()),
                Named.of("PEM", pem.getBytes(UTF_8)),
                Named.of("bare base64", Base64.getMimeEncoder().encode(REQUEST.der())),
                Named.of("CRLF", pem.replace("\n", "\r\n").getBytes(UTF_8)),
                Named.of("indented", pem.indent(4).getBytes(UTF_8)),
                Named.of("one line", pem.replace("\n", " ").getBytes(UTF_8)),
                Named.of(
                        "keytool's label",
                        pem.replace("CERTIFICATE", "NEW CERTIFICATE").getBytes(UTF_8)),
                Named.of("text around", ("Für Zoë:\n" + pem + "Thanks").getBytes(ISO_8859_1)),
                Named.of("beside a certificate", (CERTIFICATE.pem() + pem).getBytes(UTF_8)),
                Named.of("UTF-8 with a mark", (BOM + pem).getBytes(UTF_8)),
                Named.of("UTF-16LE with a mark", (BOM + pem).getBytes(UTF_16LE)),
                Named.of("UTF-16BE with a mark", (BOM + pem).getBytes(UTF_16BE)),
                Named.of("UTF-16LE", pem.getBytes(UTF_16LE)),
                Named.of("UTF-16BE", pem.getBytes(UTF_16BE)));
    }

    @ParameterizedTest
    @MethodSource("forms")
    void a_request_is_read_however_it_was_saved(byte[] file) {
        assertThat(PkiFile.of(file).request().der()).isEqualTo(REQUEST.der());
    }

    @Test
    void certificates_come_in_the_order_of_the_file() {
        List<Certificate> chain = List.of(CERTIFICATE, ALICE.issuer().certificate());

        assertThat(text(Pem.encode(chain)).certificates()).isEqualTo(chain);
    }

    @Test
    void the_wrong_kind_of_file_is_named() {
        String key = Pem.encode("PRIVATE KEY", ALICE.identityKey().encoded().reveal());

        assertRefused(
                WRONG_KIND_OF_FILE,
                "a certificate, not a request",
                () -> PkiFile.of(CERTIFICATE.der()).request());
        assertRefused(
                WRONG_KIND_OF_FILE,
                "a request, not a certificate",
                () -> text(REQUEST.pem()).certificates());
        assertRefused(
                WRONG_KIND_OF_FILE,
                "a private key, not a request",
                () -> text(key).request());
    }

    @Test
    void a_broken_file_is_refused_with_its_cause() {
        byte[] cut = Arrays.copyOf(REQUEST.der(), 900);

        assertRefused(MALFORMED_FILE, "is empty", () -> text(" \n").request());
        assertRefused(
                MALFORMED_FILE,
                "not PEM, DER or base64",
                () -> text("Hello, CA!").request());
        assertRefused(
                MALFORMED_FILE,
                "cut short",
                () -> text(REQUEST.pem().substring(0, 900)).request());
        assertRefused(MALFORMED_FILE, "cut short", () -> PkiFile.of(cut).request());
        assertRefused(
                MALFORMED_FILE,
                "cut short",
                () -> text(Pem.encode("CERTIFICATE REQUEST", cut)).request());
        assertRefused(
                MALFORMED_FILE,
                "holds 2 requests",
                () -> text(REQUEST.pem().repeat(2)).request());
    }

    @Property(seed = "14", tries = 1000)
    void any_bytes_at_all_are_refused_as_a_problem(@ForAll byte[] bytes, @ForAll boolean armoured) {
        PkiFile file = armoured ? text(Pem.encode("CERTIFICATE", bytes)) : PkiFile.of(bytes);

        assertThat(Problems.refusal(file::request)).isPresent();
        assertThat(Problems.refusal(file::certificates)).isPresent();
    }

    @Test
    void the_requests_that_openssl_made_are_read_alike_and_the_bad_ones_are_explained() throws IOException {
        Path inputs = Path.of(System.getProperty("pqtrust.checkout", "."), "..", "shared", "inputs");
        assumeTrue(Files.isDirectory(inputs), inputs + " is absent");
        CertificateRequest clean = verified(inputs.resolve("clean.pem"));

        try (Stream<Path> files = Files.list(inputs)) {
            assertThat(files.filter(file -> !file.getFileName().toString().matches("bad-.*|README.md")))
                    .hasSizeGreaterThan(1)
                    .allSatisfy(file -> assertThat(verified(file).der()).isEqualTo(clean.der()));
        }
        assertThat(clean.subject()).hasToString("C=DE,O=Müller & Söhne\\, GmbH,CN=Zoë Example");
        assertRefused(MALFORMED_FILE, "request is cut short", () -> verified(inputs.resolve("bad-truncated.pem")));
        assertRefused(BAD_SIGNATURE, "signature does not verify", () -> verified(inputs.resolve("bad-signature.der")));
        assertRefused(
                WRONG_KIND_OF_FILE,
                "a certificate, not a request",
                () -> verified(inputs.resolve("bad-is-a-certificate.pem")));
    }

    private static CertificateRequest verified(Path file) throws IOException {
        CertificateRequest request = PkiFile.of(Files.readAllBytes(file)).request();
        request.requireSignedBy(request.publicKey());
        return request;
    }

    private static PkiFile text(String content) {
        return PkiFile.of(content.getBytes(UTF_8));
    }
}
