package io.pqtrust.lab.algorithms;

import static io.pqtrust.lab.algorithms.OldRelease.RANDOM;
import static io.pqtrust.lab.algorithms.OldRelease.bytes;
import static io.pqtrust.lab.algorithms.OldRelease.call;
import static io.pqtrust.lab.algorithms.OldRelease.initialised;

import io.pqtrust.crypto.Algorithm.Kind;
import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.lab.algorithms.OldRelease.Pair;
import io.pqtrust.lab.result.Maturity;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The schemes that Chikouche ran on a phone, with that paper's parameters. Those that encrypt carry a random key. */
final class PhoneSchemes {
    private static final OldRelease RELEASE = OldRelease.V1_81;
    private static final String MCELIECE = "legacy.crypto.mceliece.McEliece";
    private static final String NTRU = "legacy.crypto.ntru.NTRU";
    private static final String RAINBOW = "legacy.crypto.rainbow.Rainbow";
    private static final String NTRU_SET = "APR2011_439";

    private PhoneSchemes() {}

    static List<Implementation> implementations() {
        return List.of(
                RELEASE.implementation(
                        "McEliece-4096-41",
                        "mceliece",
                        1,
                        Maturity.LAB_ONLY,
                        Kind.KEM,
                        () -> McElieceKeys.generate(
                                MCELIECE,
                                "Cipher",
                                List.of("getField", "getGoppaPoly", "getSInv", "getP1", "getP2", "getH"))),
                RELEASE.implementation(
                        "Kobara-Imai-4096-41",
                        "mceliece",
                        1,
                        Maturity.LAB_ONLY,
                        Kind.KEM,
                        () -> McElieceKeys.generate(
                                MCELIECE + "CCA2",
                                "KobaraImaiCipher",
                                List.of("getField", "getGoppaPoly", "getP", "getH"))),
                RELEASE.implementation(
                        "NTRUEncrypt-439",
                        "ntruencrypt",
                        1,
                        Maturity.LAB_ONLY,
                        Kind.KEM,
                        () -> new NtruEncryptKeys(RELEASE.generate(
                                NTRU + "Encryption",
                                RELEASE.constant(NTRU + "EncryptionKeyGenerationParameters", NTRU_SET)))),
                RELEASE.implementation(
                        "NTRUSign-439", "ntrusign", 1, Maturity.BROKEN, Kind.SIGNATURE, NtruSignKeys::generate),
                OldRelease.V1_76.implementation(
                        "Rainbow-36-21-22", "rainbow", 1, Maturity.BROKEN, Kind.SIGNATURE, RainbowKeys::generate));
    }

    private record McElieceKeys(Pair pair, String cipher, List<String> privateParts) implements Keys {
        static Keys generate(String prefix, String cipher, List<String> privateParts) {
            // A code of length 2^12 that corrects 41 errors.
            Object code = RELEASE.create(prefix + "Parameters", 12, 41);
            return new McElieceKeys(
                    RELEASE.generate(prefix, RELEASE.create(prefix + "KeyGenerationParameters", RANDOM, code)),
                    MCELIECE + cipher,
                    privateParts);
        }

        @Override
        public byte[] publicKey() {
            return bytes(call(pair.publicHalf(), "getG"), "getEncoded");
        }

        @Override
        public int privateKeyBytes() {
            return privateParts.stream()
                    .mapToInt(part -> bytes(call(pair.privateHalf(), part), "getEncoded").length)
                    .sum();
        }

        @Override
        public Encapsulation encapsulate() {
            Secret key = Secret.random();
            return new Encapsulation(
                    key,
                    bytes(
                            initialised(RELEASE.create(cipher), true, pair.publicHalf()),
                            "messageEncrypt",
                            key.reveal()));
        }

        @Override
        public Secret decapsulate(byte[] ciphertext) {
            byte[] plain =
                    bytes(initialised(RELEASE.create(cipher), false, pair.privateHalf()), "messageDecrypt", ciphertext);
            // Kobara-Imai returns a short message with the zeros that filled its block.
            return Secret.of(Arrays.copyOf(plain, Secret.KEY_BYTES));
        }
    }

    private record NtruEncryptKeys(Pair pair) implements Keys {
        @Override
        public byte[] publicKey() {
            return bytes(pair.publicHalf(), "getEncoded");
        }

        @Override
        public int privateKeyBytes() {
            return bytes(pair.privateHalf(), "getEncoded").length;
        }

        @Override
        public Encapsulation encapsulate() {
            Secret key = Secret.random();
            return new Encapsulation(key, process(true, pair.publicHalf(), key.reveal()));
        }

        @Override
        public Secret decapsulate(byte[] ciphertext) {
            return Secret.of(process(false, pair.privateHalf(), ciphertext));
        }

        private static byte[] process(boolean encrypt, Object key, byte[] input) {
            return bytes(
                    initialised(RELEASE.create(NTRU + "Engine"), encrypt, key), "processBlock", input, 0, input.length);
        }
    }

    private record NtruSignKeys(Pair pair, Object parameters) implements Keys {
        /**
         * Under the library's own bound of 490, a signature verifies for any message: it derives only 8 of each
         * coefficient's 11 bits from the message. The right message gives a norm near 240, and another one near 430.
         */
        private static final double NORM_BOUND = 330;

        static Keys generate() {
            Object set = RELEASE.constant(NTRU + "SigningKeyGenerationParameters", NTRU_SET);
            Object generator = RELEASE.create(NTRU + "SigningKeyPairGenerator");
            call(generator, "init", set);
            Object parameters = call(set, "getSigningParameters");
            OldRelease.set(parameters, "normBoundSq", NORM_BOUND * NORM_BOUND);
            return new NtruSignKeys(Pair.of(call(generator, "generateKeyPairSingleThread")), parameters);
        }

        @Override
        public byte[] publicKey() {
            return bytes(pair.publicHalf(), "getEncoded");
        }

        @Override
        public int privateKeyBytes() {
            return bytes(pair.privateHalf(), "getEncoded").length;
        }

        @Override
        public byte[] sign(byte[] message) {
            return bytes(signer(true, pair.privateHalf(), message), "generateSignature");
        }

        @Override
        public boolean verifies(byte[] message, byte[] signature) {
            return (boolean) call(signer(false, pair.publicHalf(), message), "verifySignature", signature);
        }

        private Object signer(boolean signing, Object key, byte[] message) {
            Object signer = initialised(RELEASE.create(NTRU + "Signer", parameters), signing, key);
            call(signer, "update", message, 0, message.length);
            return signer;
        }
    }

    /** The Rainbow of 2005. It has no encoding of its own, so a key is its field elements, of a byte each. */
    private record RainbowKeys(Pair pair) implements Keys {
        static Keys generate() {
            Object layers =
                    OldRelease.V1_76.create(RAINBOW + "Parameters", (Object) new int[] {36, 36 + 21, 36 + 21 + 22});
            return new RainbowKeys(OldRelease.V1_76.generate(
                    RAINBOW, OldRelease.V1_76.create(RAINBOW + "KeyGenerationParameters", RANDOM, layers)));
        }

        @Override
        public byte[] publicKey() {
            return elements(pair.publicHalf(), "getCoeffQuadratic", "getCoeffSingular", "getCoeffScalar");
        }

        @Override
        public int privateKeyBytes() {
            return elements(pair.privateHalf(), "getInvA1", "getB1", "getInvA2", "getB2").length
                    + Stream.of((Object[]) call(pair.privateHalf(), "getLayers"))
                            .mapToInt(layer -> elements(
                                            layer, "getCoeffAlpha", "getCoeffBeta", "getCoeffGamma", "getCoeffEta")
                                    .length)
                            .sum();
        }

        @Override
        public byte[] sign(byte[] message) {
            return bytes(signer(true, pair.privateHalf()), "generateSignature", Sha256.of(message));
        }

        @Override
        public boolean verifies(byte[] message, byte[] signature) {
            return (boolean) call(signer(false, pair.publicHalf()), "verifySignature", Sha256.of(message), signature);
        }

        private static Object signer(boolean signing, Object key) {
            return initialised(OldRelease.V1_76.create(RAINBOW + "Signer"), signing, key);
        }

        private static byte[] elements(Object owner, String... getters) {
            var out = new ByteArrayOutputStream();
            Stream.of(getters).forEach(getter -> flatten(call(owner, getter), out));
            return out.toByteArray();
        }

        private static void flatten(Object array, ByteArrayOutputStream out) {
            if (array instanceof short[] elements) {
                for (short element : elements) {
                    out.write(element);
                }
            } else {
                Stream.of((Object[]) array).forEach(inner -> flatten(inner, out));
            }
        }
    }
}
