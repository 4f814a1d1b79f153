package io.pqtrust.crypto;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.Curve;
import java.math.BigInteger;
import java.util.Arrays;
import org.bouncycastle.asn1.pkcs.RSAPublicKey;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FingerprintsTest {
    @Test
    void a_point_is_the_same_key_when_it_is_compressed_or_negated() {
        PublicKey key = generate("ECDSA-P256");
        var point = Curve.P256.publicKey(raw(key)).getQ();

        assertThat(with(key.identifier(), point.getEncoded(true)).fingerprints())
                .isEqualTo(key.fingerprints())
                .isEqualTo(
                        with(key.identifier(), point.negate().getEncoded(false)).fingerprints())
                .isNotEqualTo(generate("ECDSA-P256").fingerprints());
    }

    @Test
    void a_modulus_is_the_same_key_under_another_identifier_or_exponent() {
        PublicKey key = generate("RSA-2048");
        var other = new RSAPublicKey(RSAPublicKey.getInstance(raw(key)).getModulus(), BigInteger.valueOf(17));

        assertThat(with(Asn1.identifier("1.2.840.113549.1.1.10"), Asn1.der(other))
                        .fingerprints())
                .isEqualTo(key.fingerprints());
    }

    @ParameterizedTest
    @CsvSource({
        "MLDSA65-ECDSA-P256, ML-DSA-65, ECDSA-P256",
        "MLDSA65-Ed25519, ML-DSA-65, Ed25519",
        "MLDSA44-RSA2048-PSS, ML-DSA-44, RSA-2048",
        "Alt-ECDSA-P256-ML-DSA-44, ML-DSA-44, ECDSA-P256",
        "MLKEM768-ECDH-P256, ML-KEM-768, ECDSA-P256",
        "MLKEM768-RSA2048, ML-KEM-768, RSA-2048"
    })
    void a_hybrid_has_the_fingerprints_of_its_halves(String hybrid, String first, String second) {
        PublicKey whole = generate(hybrid);
        int split = Catalogue.named(first).publicKeyBytes();
        PublicKey head = with(generate(first).identifier(), Arrays.copyOf(raw(whole), split));
        PublicKey tail = with(generate(second).identifier(), Arrays.copyOfRange(raw(whole), split, raw(whole).length));

        assertThat(whole.fingerprints())
                .containsExactly(head.fingerprints().get(0), tail.fingerprints().get(0));
    }

    @Test
    void x_wing_is_the_same_key_as_the_composite_of_its_halves() {
        PublicKey key = generate("X-Wing");

        assertThat(with(generate("MLKEM768-X25519").identifier(), raw(key)).fingerprints())
                .isEqualTo(key.fingerprints())
                .hasSize(2);
    }

    private static PublicKey generate(String algorithm) {
        return PrivateKey.generate(Catalogue.named(algorithm)).publicKey();
    }

    private static PublicKey with(AlgorithmIdentifier identifier, byte[] key) {
        return PublicKey.of(new SubjectPublicKeyInfo(identifier, key));
    }

    private static byte[] raw(PublicKey key) {
        return key.info().getPublicKeyData().getOctets();
    }
}
