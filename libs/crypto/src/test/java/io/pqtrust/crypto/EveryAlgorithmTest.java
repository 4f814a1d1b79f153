package io.pqtrust.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.crypto.Algorithm.Family;
import io.pqtrust.crypto.Algorithm.Kind;
import io.pqtrust.crypto.Algorithm.Status;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class EveryAlgorithmTest {
    private static final byte[] MESSAGE = "a message".getBytes(UTF_8);

    static Stream<Algorithm> quick() {
        return usable().filter(algorithm -> !isSlow(algorithm));
    }

    static Stream<Algorithm> slow() {
        return usable().filter(EveryAlgorithmTest::isSlow);
    }

    private static Stream<Algorithm> usable() {
        return Catalogue.all().stream().filter(algorithm -> algorithm.status() != Status.VERIFY_ONLY);
    }

    private static boolean isSlow(Algorithm algorithm) {
        return algorithm.name().matches("SLH-DSA-.*s|Classic-McEliece.*|.*RSA-?4096.*|ML.*RSA3072.*")
                && !algorithm.name().matches("SLH-DSA-SHA2-128s|Classic-McEliece-460896f");
    }

    @ParameterizedTest
    @MethodSource("quick")
    void a_row_does_what_it_says(Algorithm algorithm) {
        check(algorithm);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("slow")
    void a_slow_row_does_what_it_says(Algorithm algorithm) {
        check(algorithm);
    }

    private static void check(Algorithm algorithm) {
        PrivateKey made = PrivateKey.generate(algorithm);
        PrivateKey key = PrivateKey.decode(made.encoded());
        PublicKey publicKey = PublicKey.decode(made.publicKey().encoded());
        SubjectPublicKeyInfo info = publicKey.info();
        byte[] bits = info.getPublicKeyData().getOctets();

        assertThat(key.algorithm()).isEqualTo(algorithm);
        assertThat(key.publicKey()).isEqualTo(publicKey);
        assertThat(key.encoded()).isEqualTo(made.encoded());
        assertThat(PrivateKeyInfo.getInstance(key.encoded().reveal()).hasPublicKey())
                .isFalse();
        assertThat(info.getAlgorithm().getAlgorithm().getId()).isEqualTo(algorithm.oid());
        assertThat(bits.length).isEqualTo(algorithm.publicKeyBytes());
        for (int length : new int[] {0, 1, bits.length - 1, bits.length + 1}) {
            var resized = new SubjectPublicKeyInfo(info.getAlgorithm(), Arrays.copyOf(bits, length));
            assertThatThrownBy(() -> PublicKey.of(resized)).isInstanceOf(CryptoException.class);
        }
        if (algorithm.kind() == Kind.SIGNATURE) {
            checkSignatures(key, publicKey);
        } else {
            checkEncapsulation(key, publicKey);
        }
        if (algorithm.status() == Status.EXPERIMENTAL && algorithm.family() != Family.MAYO) {
            checkBouncyCastleReads(
                    algorithm, info, PrivateKeyInfo.getInstance(key.encoded().reveal()));
        }
    }

    private static void checkSignatures(PrivateKey key, PublicKey publicKey) {
        Algorithm algorithm = key.algorithm();
        byte[] signature = key.sign(MESSAGE);

        int slack = algorithm.family() == Family.FALCON
                ? algorithm.outputBytes() / 5
                : algorithm.name().contains("ECDSA") ? 8 : 0;
        assertThat(signature.length).isBetween(algorithm.outputBytes() - slack, algorithm.outputBytes());
        assertThat(publicKey.verifies(MESSAGE, signature)).isTrue();
        assertThat(publicKey.verifies(key.signatureIdentifier(), MESSAGE, signature))
                .isTrue();
        assertThat(publicKey.verifies(new byte[0], signature)).isFalse();
        for (byte[] altered : alterations(signature)) {
            assertThat(publicKey.verifies(MESSAGE, altered))
                    .as("%s bytes, altered at %s", altered.length, Arrays.mismatch(altered, signature))
                    .isFalse();
        }
    }

    private static void checkEncapsulation(PrivateKey key, PublicKey publicKey) {
        Encapsulation sent = publicKey.encapsulate();
        Transcript purpose = Transcript.of("test");

        assertThat(sent.ciphertext()).hasSize(key.algorithm().outputBytes());
        assertThat(sent.secret().reveal().length)
                .isGreaterThanOrEqualTo(12 + 4 * key.algorithm().level());
        assertThat(key.decapsulate(sent.ciphertext()).derive(purpose))
                .isEqualTo(sent.secret().derive(purpose));
        assertThat(publicKey.encapsulate().secret()).isNotEqualTo(sent.secret());
        for (byte[] altered : alterations(sent.ciphertext())) {
            try {
                assertThat(key.decapsulate(altered))
                        .as("altered at %s", Arrays.mismatch(altered, sent.ciphertext()))
                        .isNotEqualTo(sent.secret());
            } catch (CryptoException e) {
                assertThat(e).hasMessageContaining("ciphertext");
            }
        }
    }

    /** No other implementation shares these OIDs, so its tables are the reference for them and for the encodings. */
    private static void checkBouncyCastleReads(
            Algorithm algorithm, SubjectPublicKeyInfo publicKey, PrivateKeyInfo key) {
        try {
            boolean iso = algorithm.oid().startsWith("1.0.");
            Object publicHalf = iso
                    ? org.bouncycastle.crypto.util.PublicKeyFactory.createKey(publicKey)
                    : org.bouncycastle.pqc.crypto.util.PublicKeyFactory.createKey(publicKey);
            Object privateHalf = iso
                    ? org.bouncycastle.crypto.util.PrivateKeyFactory.createKey(key)
                    : org.bouncycastle.pqc.crypto.util.PrivateKeyFactory.createKey(key);
            assertThat(List.of(publicHalf, privateHalf))
                    .extracting("parameters")
                    .allSatisfy(set -> assertThat(algorithm.scheme())
                            .extracting("parameters")
                            .isSameAs(set));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<byte[]> alterations(byte[] good) {
        List<byte[]> altered = new ArrayList<>();
        for (int position : new int[] {0, good.length / 2, good.length - 1}) {
            byte[] copy = good.clone();
            copy[position] ^= 1;
            altered.add(copy);
        }
        byte[] ones = new byte[good.length];
        Arrays.fill(ones, (byte) 0xff);
        altered.addAll(List.of(
                ones,
                new byte[good.length],
                new byte[0],
                Arrays.copyOf(good, good.length - 1),
                Arrays.copyOf(good, good.length + 1)));
        return altered;
    }
}
