package io.pqtrust.pki.file;

import static io.pqtrust.api.ProblemCode.BAD_SIGNATURE;
import static io.pqtrust.api.ProblemCode.MALFORMED_FILE;
import static io.pqtrust.api.ProblemCode.WRONG_KIND_OF_FILE;
import static io.pqtrust.pki.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.pki.Mutations;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.trust.TrustListFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Pem;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PkiFileTest {
    private static final TestConsortium CONSORTIUM = new TestConsortium();
    private static final TestUser ALICE = CONSORTIUM.user("Alice");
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
                Named.of("CR", pem.replace("\n", "\r").getBytes(UTF_8)),
                Named.of("quoted in e-mail", ("Zoë wrote:\n" + pem.replaceAll("(?m)^", "> > ")).getBytes(UTF_8)),
                Named.of(
                        "JSON",
                        ("{\"csr\":\""
                                        + pem.replace("\n", "\\r\\n")
                                                .replace("/", "\\/")
                                                .replace("+", "\\u002B") + "\"}")
                                .getBytes(UTF_8)),
                Named.of("base64 of PEM", Base64.getEncoder().encode(pem.getBytes(UTF_8))),
                Named.of(
                        "base64 in prose",
                        ("Here it is\n" + Base64.getMimeEncoder().encodeToString(REQUEST.der()) + "\nThanks\nZoë")
                                .getBytes(UTF_8)),
                Named.of("no padding", pem.replace("=", "").getBytes(UTF_8)),
                Named.of(
                        "a word processor's dashes and spaces",
                        pem.replace("--", "—").replace(' ', (char) 0xa0).getBytes(Charset.forName("windows-1252"))),
                Named.of(
                        "a marker in the prose",
                        ("Copy from -----BEGIN CERTIFICATE REQUEST----- on:\n" + pem).getBytes(UTF_8)),
                Named.of(
                        "the wrong label",
                        Pem.encode("CERTIFICATE", REQUEST.der()).getBytes(UTF_8)),
                Named.of(
                        "DER and a line end",
                        ByteString.copyFrom(REQUEST.der())
                                .concat(ByteString.copyFromUtf8("\r\n"))
                                .toByteArray()),
                Named.of("UTF-32", (BOM + pem).getBytes(Charset.forName("UTF-32BE"))),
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
    void a_chain_comes_leaf_first_from_any_order_with_keys_and_repeats_among_it() {
        List<Certificate> chain = List.of(
                CERTIFICATE, ALICE.issuer().certificate(), CONSORTIUM.root().certificate());
        List<String> blocks = new ArrayList<>(List.of(
                chain.get(0).pem(),
                chain.get(1).pem().replace("CERTIFICATE", "X509 CERTIFICATE"),
                chain.get(2).pem(),
                chain.get(2).pem(),
                PrivateKeyFile.unencrypted(ALICE.identityKey())));
        var random = new Random(3);

        for (int round = 0; round < 20; round++) {
            Collections.shuffle(blocks, random);
            PkiFile file = text(String.join("", blocks));

            assertThat(file.chain()).isEqualTo(chain);
            assertThat(file.privateKey().publicKey()).isEqualTo(CERTIFICATE.publicKey());
        }
        assertThat(text(chain.get(2).pem() + CERTIFICATE.pem()).chain()).containsExactly(CERTIFICATE);
        assertRefused(
                ProblemCode.AMBIGUOUS,
                "more than one",
                () -> text(CERTIFICATE.pem() + ALICE.kem().certificate().pem()).chain());
    }

    @Test
    void a_trust_list_is_read_without_its_armour() {
        byte[] list = CONSORTIUM.trustList().signed().toByteArray();

        assertThat(TrustListFile.read(list).get(0).id()).isEqualTo(CONSORTIUM.id());
        assertThat(TrustListFile.read(Base64.getMimeEncoder().encode(list))
                        .get(0)
                        .id())
                .isEqualTo(CONSORTIUM.id());
    }

    static Stream<Arguments> foreign() {
        return Stream.of(
                arguments("an SSH public key", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 zoe@example".getBytes(UTF_8)),
                arguments(
                        "an OpenSSH private key",
                        Pem.encode("OPENSSH PRIVATE KEY", new byte[99]).getBytes(UTF_8)),
                arguments(
                        "a PGP public key",
                        Pem.encode("PGP PUBLIC KEY BLOCK", new byte[99]).getBytes(UTF_8)),
                arguments("a zip archive", HexFormat.of().parseHex("504b03041400")),
                arguments("a JKS key store", HexFormat.of().parseHex("feedfeed00000002")),
                arguments("a PDF document", "%PDF-1.7".getBytes(UTF_8)),
                arguments("an HTML page", "<!DOCTYPE html><title>404</title>".getBytes(UTF_8)),
                arguments("a public key", CERTIFICATE.publicKey().encoded()),
                arguments("a private key", ALICE.identityKey().encoded().reveal()),
                arguments("a trust list", CONSORTIUM.trustListFile().getBytes(UTF_8)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("foreign")
    void what_people_send_by_mistake_is_named(String name, byte[] file) {
        assertRefused(
                WRONG_KIND_OF_FILE, "this is " + name, () -> PkiFile.of(file).request());
    }

    @Test
    void a_bundle_that_lost_a_marker_is_not_read_in_part() {
        String pem = CERTIFICATE.pem();

        assertRefused(
                MALFORMED_FILE,
                "END line is missing",
                () -> text(pem.substring(0, 900) + pem).certificates());
        assertRefused(
                MALFORMED_FILE,
                "END line is missing",
                () -> text(pem + pem.substring(0, 900)).certificates());
        assertRefused(
                MALFORMED_FILE,
                "BEGIN line is missing",
                () -> text(pem.substring(900) + pem).certificates());
    }

    @Test
    void huge_input_is_refused() {
        assertRefused(ProblemCode.TOO_LARGE, "16 MiB", () -> PkiFile.of(new byte[(16 << 20) + 1]));
        assertRefused(
                ProblemCode.TOO_LARGE,
                "1000 items",
                () -> text(CERTIFICATE.pem().repeat(1001)).certificates());
    }

    @ParameterizedTest
    @ValueSource(strings = {"-", "\\", " ", "A", "M", "=", "> ", "-----BEGIN ", "-----BEGIN A-----", "a: \n"})
    void long_runs_of_anything_are_refused(String unit) {
        assertThat(Problems.refusal(text(unit.repeat(200_000 / unit.length()))::request))
                .isPresent();
    }

    @Property(seed = "15", tries = 500)
    void no_refusal_of_a_damaged_key_quotes_it(@ForAll long seed) {
        String pem = PrivateKeyFile.unencrypted(ALICE.identityKey());
        PkiFile file = PkiFile.of(Mutations.of(pem.getBytes(UTF_8), new Random(seed)));
        String body = pem.lines().skip(1).findFirst().orElseThrow();

        assertThat(Problems.refusal(file::request).orElseThrow().detail())
                .doesNotContain(body.substring(32, 38), body.substring(56));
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

    @Property(seed = "16", tries = 300)
    void pem_is_written_in_lines_of_64_and_read_alike_with_or_without_repairs(@ForAll @Size(min = 1) byte[] bytes) {
        String pem = Pem.encode("SOME THING", bytes);

        assertThat(pem)
                .isEqualTo("-----BEGIN SOME THING-----\n"
                        + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes)
                        + "\n-----END SOME THING-----\n");
        assertThat(text(pem).labelled("SOME THING")).containsExactly(bytes);
        assertThat(text(" " + pem).labelled("SOME THING")).containsExactly(bytes);
        assertThat(text(pem + pem).labelled("SOME THING")).containsExactly(bytes, bytes);
    }

    @Test
    void a_file_is_read_up_to_the_limit_and_no_further(@TempDir Path scratch) throws IOException {
        Path file = Files.write(scratch.resolve("large"), new byte[16 << 20]);
        assertThat(PkiFile.bytesOf(file)).hasSize(16 << 20);

        Files.write(file, new byte[(16 << 20) + 1]);
        assertThatIOException().isThrownBy(() -> PkiFile.bytesOf(file)).withMessage("it is larger than 16 MiB");
    }
}
