package io.pqtrust.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KeysTest {
    private static final byte[] MESSAGE = "a message".getBytes(UTF_8);
    private static final PrivateKey SIGNING = PrivateKey.generate(Catalogue.ML_DSA_44);
    private static final PrivateKey KEM = PrivateKey.generate(Catalogue.ML_KEM_512);
    private static final byte[] SIGNATURE = SIGNING.sign(MESSAGE);

    static List<Algorithm> seeded() {
        return Catalogue.all().stream()
                .filter(algorithm -> algorithm.name().startsWith("ML-"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("seeded")
    void a_key_is_stored_as_its_seed_and_comes_back_the_same(Algorithm algorithm) {
        PrivateKey key = PrivateKey.generate(algorithm);

        assertThat(key.encoded().reveal()).hasSize(algorithm.kind() == Algorithm.Kind.KEM ? 86 : 54);
        assertThat(PrivateKey.decode(key.encoded()).publicKey())
                .isEqualTo(PublicKey.decode(key.publicKey().encoded()))
                .isNotEqualTo(PrivateKey.generate(algorithm).publicKey());
    }

    @Test
    void signing_is_randomised_and_covers_the_message() {
        assertThat(SIGNING.sign(MESSAGE)).isNotEqualTo(SIGNATURE);
        assertThat(SIGNING.publicKey().verifies(MESSAGE, SIGNATURE)).isTrue();
        assertThat(SIGNING.publicKey().verifies(new byte[0], SIGNATURE)).isFalse();
        assertThat(SIGNING.publicKey().verifies(MESSAGE, Arrays.copyOf(SIGNATURE, SIGNATURE.length + 1)))
                .isFalse();
    }

    @Property(seed = "6", tries = 400)
    void an_altered_signature_does_not_verify(@ForAll long seed, @ForAll boolean inTheHints) {
        var random = new Random(seed);
        byte[] altered = SIGNATURE.clone();
        altered[altered.length - 1 - random.nextInt(inTheHints ? 84 : altered.length)] ^= (byte) random.nextInt(1, 256);

        assertThat(SIGNING.publicKey().verifies(MESSAGE, altered)).isFalse();
    }

    @Property(seed = "7", tries = 1000)
    void a_damaged_key_is_another_key_or_is_refused(@ForAll long seed, @ForAll boolean kem, @ForAll boolean secret) {
        var random = new Random(seed);
        PrivateKey key = kem ? KEM : SIGNING;
        byte[] bytes = secret ? key.encoded().reveal() : key.publicKey().encoded();
        bytes[random.nextInt(50)] ^= (byte) random.nextInt(1, 256);
        byte[] damaged = random.nextInt(10) == 0 ? Arrays.copyOf(bytes, random.nextInt(50)) : bytes;

        PublicKey read;
        try {
            read = secret ? PrivateKey.decode(Secret.of(damaged)).publicKey() : PublicKey.decode(damaged);
        } catch (CryptoException e) {
            assertThat(e.getMessage()).containsAnyOf("key", "algorithm", "parameters", "refused");
            return;
        }
        if (read.algorithm().kind() == Algorithm.Kind.KEM) {
            assertThat(read.encapsulate().ciphertext()).hasSize(read.algorithm().outputBytes());
        } else {
            assertThat(read.verifies(MESSAGE, SIGNATURE)).isEqualTo(read.equals(SIGNING.publicKey()));
        }
    }

    @Test
    void a_kem_key_with_a_coefficient_beyond_the_modulus_is_refused() {
        byte[] encoded = KEM.publicKey().encoded();
        Arrays.fill(encoded, 100, 103, (byte) 0xff);

        assertThatThrownBy(() -> PublicKey.decode(encoded)).isInstanceOf(MalformedKeyException.class);
    }

    @Test
    void a_key_does_only_what_its_kind_can() {
        assertThatThrownBy(() -> KEM.sign(MESSAGE)).hasMessageContaining("cannot sign");
        assertThatThrownBy(() -> KEM.publicKey().verifies(MESSAGE, SIGNATURE)).hasMessageContaining("cannot sign");
        assertThatThrownBy(() -> SIGNING.publicKey().encapsulate()).hasMessageContaining("cannot encapsulate");
        assertThatThrownBy(() -> SIGNING.decapsulate(SIGNATURE)).hasMessageContaining("cannot encapsulate");
        assertThatThrownBy(() -> KEM.decapsulate(new byte[767])).hasMessageContaining("has 768 bytes");
    }

    @Test
    void an_algorithm_is_found_by_any_spelling_and_takes_no_parameters() {
        var withNull = new AlgorithmIdentifier(SIGNING.signatureIdentifier().getAlgorithm(), DERNull.INSTANCE);

        assertThat(Catalogue.named("mlkem_768")).isEqualTo(Catalogue.ML_KEM_768);
        assertThatThrownBy(() -> Catalogue.named("ROT13")).hasMessageContainingAll("ROT13", "ML-DSA-65");
        assertThatThrownBy(() -> Catalogue.identifiedBy(withNull)).hasMessageContaining("takes no parameters");
    }

    @Test
    void secrets_are_not_printed_and_cannot_be_changed_from_outside() {
        byte[] bytes = {1, 2, 3};
        Secret secret = Secret.of(bytes);
        bytes[0] = 9;
        secret.reveal()[1] = 9;

        assertThat(secret).isEqualTo(Secret.of(new byte[] {1, 2, 3})).isNotEqualTo(Secret.of(bytes));
        assertThat(secret).hasToString("Secret[3 bytes]");
        assertThat(SIGNING).hasToString("ML-DSA-44 private key");
    }

    @Test
    void a_transcript_puts_each_field_after_its_length() {
        assertThat(Transcript.of("x").add("é").add(new byte[0]).add(258).bytes())
                .asHexString()
                .isEqualTo(
                        "00000009" + "707174727573742078" + "00000002C3A9" + "00000000" + "000000080000000000000102");
    }
}
