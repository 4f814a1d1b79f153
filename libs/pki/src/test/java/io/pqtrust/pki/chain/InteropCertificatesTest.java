package io.pqtrust.pki.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pqtrust.api.v1.Verification;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.x509.Certificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The certificates that other implementations gave to the IETF Hackathon. */
class InteropCertificatesTest {
    private static final Path INTEROP = Path.of(System.getProperty("pqtrust.checkout", "."), "..", "shared", "interop");

    @ParameterizedTest
    @ValueSource(strings = {"botan", "composite-sigs-ref-impl", "openjdk", "ossl35"})
    void every_anchor_verifies_under_itself_until_a_bit_is_flipped(String provider) throws IOException {
        assertThat(files(provider, "_ta.der")).isNotEmpty().allSatisfy((name, der) -> {
            Verification verdict = verifyUnderItself(read(der));
            byte[] flipped = der.clone();
            flipped[der.length - 200] ^= 1;

            assertThat(verdict.getValid()).as(verdict.getReason()).isTrue();
            assertThat(verifyUnderItself(read(flipped)).getCode()).isEqualTo("bad-signature");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"openjdk", "ossl35"})
    void every_kem_certificate_verifies_under_its_anchor(String provider) throws IOException {
        List<Certificate> anchors = files(provider, "_ta.der").values().stream()
                .map(InteropCertificatesTest::read)
                .toList();

        assertThat(files(provider, "_ee.der")).isNotEmpty().allSatisfy((name, der) -> {
            Verification verdict = verify(read(der), anchors);
            assertThat(verdict.getValid()).as(verdict.getReason()).isTrue();
        });
    }

    @Test
    void the_composite_kem_certificates_are_read_but_their_issuer_was_not_published() throws IOException {
        List<Certificate> anchors = files("composite-sigs-ref-impl", "_ta.der").values().stream()
                .map(InteropCertificatesTest::read)
                .toList();

        assertThat(files("composite-kem-ref-impl", "_ta.der")).isEmpty();
        assertThat(files("composite-kem-ref-impl", "_ee.der")).isNotEmpty().allSatisfy((name, der) -> {
            Certificate leaf = read(der);
            assertThat(anchors).noneMatch(anchor -> leaf.isSignedBy(anchor.publicKey()));
            assertThat(verify(leaf, anchors).getReason()).contains("CN=Composite ML-KEM CA, which is not trusted");
        });
    }

    private static Verification verifyUnderItself(Certificate anchor) {
        return verify(anchor, List.of(anchor));
    }

    private static Verification verify(Certificate leaf, List<Certificate> anchors) {
        return new OfflineVerifier(
                        Trust.ofRoots(anchors), List.of(), leaf.notBefore().plusSeconds(3600))
                .verify(leaf, List.of())
                .verification();
    }

    private static Certificate read(byte[] der) {
        return PkiFile.of(der).certificates().get(0);
    }

    private static Map<String, byte[]> files(String provider, String ending) throws IOException {
        assumeTrue(Files.isDirectory(INTEROP), INTEROP + " is absent");
        Map<String, byte[]> files = new TreeMap<>();
        try (var archive = new ZipFile(INTEROP.resolve(provider + ".zip").toFile())) {
            for (ZipEntry entry : Collections.list(archive.entries())) {
                if (entry.getName().endsWith(ending)) {
                    files.put(entry.getName(), archive.getInputStream(entry).readAllBytes());
                }
            }
        }
        return files;
    }
}
