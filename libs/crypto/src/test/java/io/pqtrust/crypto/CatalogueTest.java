package io.pqtrust.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.Arguments;
import io.pqtrust.crypto.Algorithm.Family;
import io.pqtrust.crypto.Algorithm.Status;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.kem.MlKem;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.bouncycastle.asn1.ASN1Primitive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogueTest {
    @Test
    void every_name_and_alias_finds_its_own_row() {
        for (Algorithm algorithm : Catalogue.all()) {
            assertThat(Catalogue.named(algorithm.name().toLowerCase(Locale.ROOT).replace('-', ' ')))
                    .isSameAs(algorithm);
            algorithm
                    .aliases()
                    .forEach(alias -> assertThat(Catalogue.named(alias)).isSameAs(algorithm));
            assertThat(algorithm.level() == 0).isEqualTo(algorithm.status() == Status.CLASSICAL);
        }
        assertThat(Catalogue.all().stream()
                        .filter(row -> row.family() != Family.ECDSA && row.family() != Family.RSA)
                        .map(Algorithm::oid))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({
        "prime256v1, ECDSA-P256",
        "P-384, ECDSA-P384",
        "id-ml-dsa-65, ML-DSA-65",
        "id-alg-ml-kem-512, ML-KEM-512",
        "XMSS^MT, XMSS-MT",
        "xwing, X-Wing",
        "mceliece460896f, Classic-McEliece-460896f",
        "1.3.101.112, Ed25519"
    })
    void other_tools_names_are_understood(String spelling, String name) {
        assertThat(Catalogue.named(spelling).name()).isEqualTo(name);
    }

    @ParameterizedTest
    @CsvSource({
        "Dilithium3, differs from the standard, ML-DSA-65",
        "CRYSTALS-Kyber-768, differs from the standard, ML-KEM-768",
        "SPHINCS+-SHA2-128s-simple, differs from the standard, SLH-DSA",
        "FN-DSA-512, differs, Falcon-512",
        "SIKEp434, broke, ML-KEM",
        "Rainbow-III, broke, ML-DSA",
        "BlueGeMSS128, attacks, ML-DSA",
        "picnic3l1, LowMC, SLH-DSA",
        "NTRUSign, leak, ML-DSA",
        "DSA, withdrew, ML-DSA",
        "RSA-1024, too weak, RSA-2048",
        "rsa8192, over 4096, RSA-4096",
        "HashML-DSA-65, RFC 9881, plain ML-DSA",
        "ML-DSA-87-with-SHA512, RFC 9881, plain ML-DSA",
        "SLH-DSA-SHA2-128s-with-SHA256, pure, plain SLH-DSA",
        "mceliece348864, ISO, 460896",
        "Ed448, composite, Ed25519"
    })
    void a_refused_name_gets_the_reason_and_a_way_out(String name, String reason, String instead) {
        assertThatThrownBy(() -> Catalogue.named(name))
                .isInstanceOf(UnsupportedAlgorithmException.class)
                .hasMessageContainingAll("refused", reason, instead);
    }

    @ParameterizedTest
    @CsvSource({
        "2.16.840.1.101.3.4.3.33, Pre-hash ML-DSA",
        "2.16.840.1.101.3.4.3.46, Pre-hash SLH-DSA",
        "1.3.6.1.4.1.2.267.7.6.5, Dilithium3",
        "1.3.6.1.4.1.22554.5.4.1, SIKE",
        "1.3.6.1.4.1.22554.2.9.1, Rainbow",
        "1.3.6.1.4.1.22554.2.6.1.7, Picnic",
        "1.2.840.10040.4.1, DSA",
        "1.3.6.1.4.1.22554.5.40, the algorithm 1.3.6.1.4.1.22554.5.40 is not supported"
    })
    void a_refused_oid_is_named(String oid, String start) {
        assertThatThrownBy(() -> Catalogue.identifiedBy(Asn1.identifier(oid))).hasMessageStartingWith(start);
    }

    @Test
    void an_unknown_name_gets_the_nearest_ones() {
        assertThatThrownBy(() -> Catalogue.named("ML-DSA-66")).hasMessageEndingWith("nearest are ML-DSA-65");
        assertThatThrownBy(() -> Catalogue.named("falcon")).hasMessageEndingWith("nearest are Falcon-512, Falcon-1024");
        assertThatThrownBy(() -> Catalogue.named("")).hasMessageContaining("usual choices");
        assertThatThrownBy(() -> Catalogue.named("\u001b[2J\n" + "x".repeat(10_000)))
                .message()
                .hasSizeLessThan(250)
                .doesNotContain("\u001b", "\n");
    }

    @Test
    void the_usual_algorithms_load_neither_the_provider_nor_the_other_rows() throws Exception {
        URL[] path = {location(Catalogue.class), location(Arguments.class), location(ASN1Primitive.class)};
        List<String> loaded = new ArrayList<>();
        try (var fresh = new URLClassLoader(path, ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                loaded.add(name);
                return super.findClass(name);
            }
        }) {
            for (String name : List.of("ml-dsa-65", "ml-kem-768")) {
                Object row = fresh.loadClass(Catalogue.class.getName())
                        .getMethod("named", String.class)
                        .invoke(null, name);
                fresh.loadClass(PrivateKey.class.getName())
                        .getMethod("generate", row.getClass())
                        .invoke(null, row);
            }
        }

        assertThat(loaded)
                .contains(MlKem.class.getName())
                .noneMatch(name -> name.matches(".*(\\.jce\\.|\\.jcajce\\.|HybridAlgorithms).*"));
    }

    private static URL location(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }
}
