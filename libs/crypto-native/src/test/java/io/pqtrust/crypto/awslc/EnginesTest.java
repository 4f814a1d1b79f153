package io.pqtrust.crypto.awslc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Engines;
import io.pqtrust.crypto.MalformedKeyException;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Secret;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.crypto.digests.SHAKEDigest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each test runs on both engines, and each engine checks the other's output. */
class EnginesTest {
    private static final String SIGNATURES = "io.pqtrust.crypto.awslc.Built#SIGNATURES";
    private static final String KEMS = "io.pqtrust.crypto.awslc.Built#KEMS";
    private static final byte[] MESSAGE = "a message".getBytes(UTF_8);

    private final List<Engine> engines = Built.bothEngines();

    static Stream<Algorithm> algorithms() {
        return Stream.concat(Built.SIGNATURES.stream(), Built.KEMS.stream());
    }

    @Test
    void the_native_engine_runs_ml_dsa_and_ml_kem_and_nothing_else() {
        assertThat(Catalogue.all().stream().filter(algorithm -> Engines.of(algorithm) instanceof NativeEngine))
                .containsExactlyInAnyOrderElementsOf(algorithms().toList());
    }

    @ParameterizedTest
    @FieldSource(SIGNATURES)
    void each_engine_verifies_what_either_signs(Algorithm algorithm) {
        for (Engine signing : engines) {
            PrivateKey key = PrivateKey.generate(algorithm, signing);
            for (byte[] message : List.of(new byte[0], MESSAGE, new byte[1 << 20])) {
                byte[] signature = key.sign(message);
                for (Engine verifying : engines) {
                    PublicKey publicKey = PublicKey.of(key.publicKey().info(), verifying);
                    assertThat(publicKey.verifies(message, signature)).isTrue();
                    assertThat(publicKey.verifies(Arrays.copyOf(message, message.length + 1), signature))
                            .isFalse();
                }
            }
        }
    }

    @ParameterizedTest
    @FieldSource(SIGNATURES)
    void signing_is_hedged(Algorithm algorithm) {
        for (Engine engine : engines) {
            PrivateKey key = PrivateKey.generate(algorithm, engine);
            assertThat(key.sign(MESSAGE)).isNotEqualTo(key.sign(MESSAGE));
        }
    }

    @ParameterizedTest
    @FieldSource(KEMS)
    void each_engine_decapsulates_what_either_encapsulates(Algorithm algorithm) {
        for (Engine sending : engines) {
            PrivateKey key = PrivateKey.generate(algorithm, sending);
            Encapsulation sent = key.publicKey().encapsulate();
            assertThat(key.publicKey().encapsulate().secret()).isNotEqualTo(sent.secret());
            for (Engine receiving : engines) {
                assertThat(PrivateKey.decode(key.encoded(), receiving).decapsulate(sent.ciphertext()))
                        .isEqualTo(sent.secret());
            }
        }
    }

    @ParameterizedTest
    @MethodSource("algorithms")
    void a_generated_key_is_a_fresh_seed_with_the_same_public_key_on_either_engine(Algorithm algorithm) {
        for (Engine generating : engines) {
            Engine.Private key = generating.generate(algorithm);
            assertThat(key.encoded().reveal()).startsWith(0x80).hasSizeLessThanOrEqualTo(66);
            assertThat(generating.generate(algorithm).encoded()).isNotEqualTo(key.encoded());
            for (Engine loading : engines) {
                assertThat(loading.loadPrivate(algorithm, key.encoded()).publicKey())
                        .isEqualTo(key.publicKey());
            }
        }
    }

    @ParameterizedTest
    @MethodSource("algorithms")
    void every_form_of_a_private_key_runs_natively(Algorithm algorithm) throws IOException {
        for (byte[] form : new StoredKey(algorithm, new Random(1)).forms()) {
            Engine.Private expected = Engines.bouncyCastle().loadPrivate(algorithm, Secret.of(form));
            Engine.Private key = Built.engine().loadPrivate(algorithm, Secret.of(form));

            assertThat(key.getClass().getEnclosingClass()).isEqualTo(NativeEngine.class);
            assertThat(key.publicKey()).isEqualTo(expected.publicKey());
            assertThat(key.encoded()).isEqualTo(expected.encoded());
            assertThat(works(algorithm, key, Engines.bouncyCastle())).isTrue();
        }
    }

    @ParameterizedTest
    @FieldSource(KEMS)
    void a_public_key_with_a_coefficient_at_the_modulus_is_refused_when_it_is_loaded(Algorithm algorithm) {
        for (Engine engine : engines) {
            assertThat(startingWith(3328, algorithm, engine).encapsulate().ciphertext())
                    .hasSize(algorithm.outputBytes());
            assertThatThrownBy(() -> startingWith(3329, algorithm, engine)).isInstanceOf(MalformedKeyException.class);
        }
    }

    /** With a secret of zeros the public key is any 32 bytes and then zeros, so it can begin like another format. */
    @Test
    void a_public_key_that_begins_like_a_key_info_is_still_read_as_a_bare_key() {
        Algorithm algorithm = Catalogue.ML_DSA_65;
        byte[] rho = Arrays.copyOf(
                PrivateKey.generate(Catalogue.ML_DSA_44).publicKey().encoded(), 32);
        byte[] publicKey = Arrays.copyOf(rho, algorithm.publicKeyBytes());
        byte[] expanded = Arrays.copyOf(rho, 4032);
        var shake = new SHAKEDigest(256);
        shake.update(publicKey, 0, publicKey.length);
        shake.doFinal(expanded, 64, 64);
        int t0 = 128 + 11 * 128;
        Arrays.fill(expanded, 128, t0, (byte) 0x44);
        for (int bit = t0 * 8 + 12; bit < expanded.length * 8; bit += 13) {
            expanded[bit / 8] |= (byte) (1 << (bit % 8));
        }
        byte[] signature = Engines.bouncyCastle()
                .loadPrivate(algorithm, Secret.of(expanded))
                .sign(MESSAGE);

        assertThat(engines)
                .allMatch(engine -> engine.loadPublic(algorithm, publicKey).verifies(MESSAGE, signature));
    }

    @ParameterizedTest
    @MethodSource("algorithms")
    void threads_share_a_key_while_others_are_freed(Algorithm algorithm) throws Exception {
        Engine engine = Built.engine();
        Engine.Private shared = engine.generate(algorithm);
        Callable<Boolean> task = () -> IntStream.range(0, 25)
                .allMatch(
                        _ -> works(algorithm, shared, engine) && works(algorithm, engine.generate(algorithm), engine));
        try (var threads = Executors.newFixedThreadPool(4)) {
            List<Future<Boolean>> results =
                    Stream.generate(() -> threads.submit(task)).limit(4).toList();
            for (Future<Boolean> result : results) {
                System.gc();
                assertThat(result.get()).isTrue();
            }
        }
    }

    private static boolean works(Algorithm algorithm, Engine.Private key, Engine other) {
        Engine.Public publicKey = other.loadPublic(algorithm, key.publicKey());
        if (algorithm.kind() == Algorithm.Kind.SIGNATURE) {
            return publicKey.verifies(MESSAGE, key.sign(MESSAGE));
        }
        Encapsulation sent = publicKey.encapsulate();
        return key.decapsulate(sent.ciphertext()).equals(sent.secret());
    }

    private static PublicKey startingWith(int coefficient, Algorithm algorithm, Engine engine) {
        byte[] key = new byte[algorithm.publicKeyBytes()];
        key[0] = (byte) coefficient;
        key[1] = (byte) (coefficient >> 8);
        var identifier = PrivateKey.generate(algorithm).publicKey().info().getAlgorithm();
        return PublicKey.of(new SubjectPublicKeyInfo(identifier, key), engine);
    }
}
