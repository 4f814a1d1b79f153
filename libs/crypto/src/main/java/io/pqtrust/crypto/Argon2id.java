package io.pqtrust.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.params.Argon2Parameters;

/** Stretches a password into a key (RFC 9106). Its costs are bounded, since they are read from files. */
public record Argon2id(int memoryKib, int iterations, int lanes) {
    public static final int MAX_MEMORY_KIB = 128 << 10;
    public static final int MAX_ITERATIONS = 24;
    public static final int MAX_LANES = 16;

    /** RFC 9106's least. */
    private static final int KIB_PER_LANE = 8;

    /** Throws {@link MalformedKeyException} if a cost is out of range. */
    public Argon2id {
        if (!allows(memoryKib, iterations, lanes)) {
            throw new MalformedKeyException(
                    "Argon2id may have 1 to %s iterations, 1 to %s lanes, and from %s KiB for each lane to %s MiB"
                            .formatted(MAX_ITERATIONS, MAX_LANES, KIB_PER_LANE, MAX_MEMORY_KIB >> 10));
        }
    }

    private static boolean allows(int memoryKib, int iterations, int lanes) {
        return iterations >= 1
                && iterations <= MAX_ITERATIONS
                && lanes >= 1
                && lanes <= MAX_LANES
                && memoryKib >= KIB_PER_LANE * lanes
                && memoryKib <= MAX_MEMORY_KIB;
    }

    public Secret stretch(CharSequence password, byte[] salt) {
        var argon2 = new Argon2BytesGenerator();
        argon2.init(new Argon2Parameters.Builder(Argon2Parameters.ARGON2_id)
                .withVersion(Argon2Parameters.ARGON2_VERSION_13)
                .withMemoryAsKB(memoryKib)
                .withIterations(iterations)
                .withParallelism(lanes)
                .withSalt(salt)
                .build());
        byte[] key = new byte[Secret.KEY_BYTES];
        // Keyboards differ in how they compose an accented letter.
        argon2.generateBytes(Normalizer.normalize(password, Normalizer.Form.NFC).getBytes(UTF_8), key);
        return Secret.of(key);
    }
}
