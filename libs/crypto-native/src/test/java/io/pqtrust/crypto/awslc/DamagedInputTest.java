package io.pqtrust.crypto.awslc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Engines;
import io.pqtrust.crypto.MalformedKeyException;
import io.pqtrust.crypto.Secret;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AddLifecycleHook;

/** The engines give one answer for damaged input. These tests go below the length checks of the key classes. */
@AddLifecycleHook(Built.Needed.class)
class DamagedInputTest {
    private static final byte[] MESSAGE = {1, 2, 3};

    private final Engine reference = Engines.bouncyCastle();

    @Provide
    Arbitrary<Algorithm> signatures() {
        return Arbitraries.of(Built.SIGNATURES);
    }

    @Provide
    Arbitrary<Algorithm> kems() {
        return Arbitraries.of(Built.KEMS);
    }

    @Provide
    Arbitrary<Algorithm> algorithms() {
        return Arbitraries.oneOf(signatures(), kems());
    }

    @Property(seed = "1", tries = 300)
    void neither_verifies_a_damaged_signature(@ForAll("signatures") Algorithm algorithm, @ForAll long seed) {
        var random = new Random(seed);
        Engine.Private key = key(algorithm, random);
        byte[] signature = damaged(key.sign(MESSAGE), random);

        assertThat(Built.bothEngines())
                .noneMatch(
                        engine -> engine.loadPublic(algorithm, key.publicKey()).verifies(MESSAGE, signature));
    }

    /** The hints are where one signature could be given a second encoding. */
    @Property(seed = "2", tries = 10)
    void neither_verifies_a_signature_with_any_byte_of_its_hints_changed(
            @ForAll("signatures") Algorithm algorithm, @ForAll long seed) {
        var random = new Random(seed);
        Engine.Private key = key(algorithm, random);
        byte[] signature = key.sign(MESSAGE);
        for (int at = signature.length - 84; at < signature.length; at++) {
            byte[] changed = signature.clone();
            changed[at] ^= (byte) random.nextInt(1, 256);
            assertThat(Built.bothEngines())
                    .noneMatch(engine ->
                            engine.loadPublic(algorithm, key.publicKey()).verifies(MESSAGE, changed));
        }
    }

    @Property(seed = "3", tries = 300)
    void both_load_or_refuse_a_damaged_public_key(@ForAll("algorithms") Algorithm algorithm, @ForAll long seed) {
        var random = new Random(seed);
        Engine.Private key = key(algorithm, random);
        byte[] publicKey = damaged(key.publicKey(), random);
        Engine engine = Built.engine();

        Optional<Engine.Public> loaded = attempt(() -> engine.loadPublic(algorithm, publicKey));

        assertThat(loaded.isPresent())
                .isEqualTo(attempt(() -> reference.loadPublic(algorithm, publicKey))
                        .isPresent());
        if (loaded.isPresent() && algorithm.kind() == Algorithm.Kind.KEM) {
            assertThat(loaded.get().encapsulate().ciphertext()).hasSize(algorithm.outputBytes());
        } else if (loaded.isPresent()) {
            assertThat(loaded.get().verifies(MESSAGE, key.sign(MESSAGE))).isFalse();
        }
    }

    @Property(seed = "4", tries = 600)
    void both_load_or_refuse_a_damaged_private_key(@ForAll("algorithms") Algorithm algorithm, @ForAll long seed)
            throws IOException {
        var random = new Random(seed);
        List<byte[]> forms = new StoredKey(algorithm, random).forms();
        Secret stored = Secret.of(damaged(forms.get(random.nextInt(forms.size())), random));
        Engine engine = Built.engine();

        Optional<Engine.Private> expected = attempt(() -> reference.loadPrivate(algorithm, stored));
        Optional<Engine.Private> loaded = attempt(() -> engine.loadPrivate(algorithm, stored));

        assertThat(loaded.map(Engine.Private::encoded)).isEqualTo(expected.map(Engine.Private::encoded));
        if (loaded.isPresent()) {
            assertThat(loaded.get().publicKey())
                    .isEqualTo(expected.orElseThrow().publicKey());
        }
        if (loaded.isPresent() && algorithm.kind() == Algorithm.Kind.KEM) {
            byte[] ciphertext = reference
                    .loadPublic(algorithm, loaded.get().publicKey())
                    .encapsulate()
                    .ciphertext();
            assertThat(loaded.get().decapsulate(ciphertext))
                    .isEqualTo(expected.orElseThrow().decapsulate(ciphertext));
        }
    }

    @Property(seed = "5", tries = 200)
    void both_derive_the_same_unrelated_secret_from_a_changed_ciphertext(
            @ForAll("kems") Algorithm algorithm, @ForAll long seed) {
        var random = new Random(seed);
        Engine.Private key = key(algorithm, random);
        var sent = reference.loadPublic(algorithm, key.publicKey()).encapsulate();
        byte[] ciphertext = changed(sent.ciphertext(), random);

        assertThat(key.decapsulate(ciphertext))
                .isEqualTo(reference.loadPrivate(algorithm, key.encoded()).decapsulate(ciphertext))
                .isNotEqualTo(sent.secret());
    }

    @Property(seed = "6", tries = 100)
    void both_refuse_a_ciphertext_of_the_wrong_length(
            @ForAll("kems") Algorithm algorithm, @ForAll @IntRange(min = -768, max = 768) int off) {
        byte[] ciphertext = new byte[algorithm.outputBytes() + (off == 0 ? 1 : off)];
        for (Engine engine : Built.bothEngines()) {
            Engine.Private key = engine.generate(algorithm);
            assertThatThrownBy(() -> key.decapsulate(ciphertext)).isInstanceOf(MalformedKeyException.class);
        }
    }

    private static Engine.Private key(Algorithm algorithm, Random random) {
        return Built.engine().loadPrivate(algorithm, Secret.of(new StoredKey(algorithm, random).seed));
    }

    private static byte[] damaged(byte[] bytes, Random random) {
        return switch (random.nextInt(6)) {
            case 0 -> Arrays.copyOf(bytes, random.nextInt(bytes.length));
            case 1 -> Arrays.copyOf(bytes, bytes.length + random.nextInt(1, 4));
            default -> changed(bytes, random);
        };
    }

    private static byte[] changed(byte[] bytes, Random random) {
        byte[] copy = bytes.clone();
        copy[random.nextInt(copy.length)] ^= (byte) random.nextInt(1, 256);
        return copy;
    }

    private static <T> Optional<T> attempt(Supplier<T> load) {
        try {
            return Optional.of(load.get());
        } catch (RuntimeException refused) {
            return Optional.empty();
        }
    }
}
