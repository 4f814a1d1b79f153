package io.pqtrust.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pqtrust.crypto.Algorithm.Kind;
import io.pqtrust.crypto.Algorithm.Status;
import io.pqtrust.crypto.internal.Asn1;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.bouncycastle.asn1.x509.Certificate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keys and ciphertexts that other implementations made, from the IETF hackathon's archives. */
class InteropKeysTest {
    @ParameterizedTest
    @CsvSource({
        "botan, 15, 0",
        "composite-kem-ref-impl, 14, 14",
        "composite-sigs-ref-impl, 21, 0",
        "openjdk, 18, 9",
        "ossl35, 30, 9"
    })
    void every_key_matches_its_certificate_and_every_ciphertext_gives_its_secret(String archive, int keys, int secrets)
            throws IOException {
        Map<String, byte[]> files = read(archive);
        List<String> loaded = new ArrayList<>();
        List<String> decapsulated = new ArrayList<>();

        for (String name : files.keySet()) {
            if (!name.matches(".*_(priv|seed)\\.der")) {
                continue;
            }
            String stem = name.substring(0, name.indexOf('_'));
            PrivateKey key = PrivateKey.decode(Secret.of(files.get(name)));
            var certificate =
                    Certificate.getInstance(files.getOrDefault(stem + "_ta.der", files.get(stem + "_ee.der")));

            assertThat(stem).endsWith("-" + key.algorithm().oid());
            assertThat(Catalogue.named(stem.substring(0, stem.lastIndexOf('-'))))
                    .isEqualTo(key.algorithm());
            assertThat(key.publicKey()).as(name).isEqualTo(PublicKey.of(certificate.getSubjectPublicKeyInfo()));
            assertThat(PrivateKey.decode(key.encoded()).publicKey()).as(name).isEqualTo(key.publicKey());
            if (key.algorithm().status() == Status.HYBRID) {
                assertThat(key.encoded().reveal()).as(name).isEqualTo(files.get(name));
            }
            if (key.algorithm().kind() == Kind.KEM) {
                assertThat(key.decapsulate(files.get(stem + "_ciphertext.bin")))
                        .as(name)
                        .isEqualTo(Secret.of(files.get(stem + "_ss.bin")));
                decapsulated.add(name);
            } else {
                assertThat(key.publicKey()
                                .verifies(
                                        certificate.getSignatureAlgorithm(),
                                        Asn1.der(certificate.getTBSCertificate()),
                                        certificate.getSignature().getOctets()))
                        .as(name)
                        .isTrue();
            }
            loaded.add(name);
        }

        assertThat(loaded).hasSize(keys);
        assertThat(decapsulated).hasSize(secrets);
    }

    private static Map<String, byte[]> read(String archive) throws IOException {
        Path path = Path.of(System.getProperty("pqtrust.checkout", "."), "..", "shared", "interop", archive + ".zip");
        assumeTrue(Files.exists(path), path + " is absent");
        Map<String, byte[]> files = new HashMap<>();
        try (var zip = new ZipFile(path.toFile())) {
            for (ZipEntry entry : zip.stream().toList()) {
                String name = entry.getName();
                files.put(
                        name.substring(name.lastIndexOf('/') + 1),
                        zip.getInputStream(entry).readAllBytes());
            }
        }
        return files;
    }
}
