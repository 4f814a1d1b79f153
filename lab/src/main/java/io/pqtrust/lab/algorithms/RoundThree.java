package io.pqtrust.lab.algorithms;

import static io.pqtrust.lab.algorithms.OldRelease.RANDOM;
import static io.pqtrust.lab.algorithms.OldRelease.bytes;
import static io.pqtrust.lab.algorithms.OldRelease.call;
import static io.pqtrust.lab.algorithms.OldRelease.initialised;

import io.pqtrust.crypto.Algorithm.Kind;
import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.Secret;
import io.pqtrust.lab.result.Maturity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** The candidates of NIST's third round that the papers measured and the catalogue lacks. */
final class RoundThree {
    private static final Family DILITHIUM = new Family(
            "dilithium", Kind.SIGNATURE, Maturity.LAB_ONLY, OldRelease.V1_76, "crypto.crystals.dilithium.Dilithium");
    private static final Family SPHINCS = new Family(
            "sphincs", Kind.SIGNATURE, Maturity.LAB_ONLY, OldRelease.V1_76, "crypto.sphincsplus.SPHINCSPlus");
    private static final Family PICNIC =
            new Family("picnic", Kind.SIGNATURE, Maturity.DROPPED, OldRelease.V1_85, "legacy.picnic.Picnic");
    private static final Family RAINBOW =
            new Family("rainbow", Kind.SIGNATURE, Maturity.BROKEN, OldRelease.V1_85, "legacy.rainbow.Rainbow");
    private static final Family GEMSS =
            new Family("gemss", Kind.SIGNATURE, Maturity.BROKEN, OldRelease.V1_81, "legacy.crypto.gemss.GeMSS");
    private static final Family KYBER =
            new Family("kyber", Kind.KEM, Maturity.LAB_ONLY, OldRelease.V1_76, "crypto.crystals.kyber.Kyber");
    private static final Family SIKE =
            new Family("sike", Kind.KEM, Maturity.BROKEN, OldRelease.V1_73, "legacy.crypto.sike.SIKE");
    private static final Family FRODO =
            new Family("frodo-kem", Kind.KEM, Maturity.LAB_ONLY, OldRelease.V1_85, "crypto.frodo.Frodo");
    private static final Family MCELIECE =
            new Family("classic-mceliece", Kind.KEM, Maturity.LAB_ONLY, OldRelease.V1_85, "crypto.cmce.CMCE");

    private RoundThree() {}

    static List<Implementation> implementations() {
        List<Implementation> all = new ArrayList<>();
        for (int level : List.of(2, 3, 5)) {
            all.add(DILITHIUM.set("Dilithium" + level, level, "dilithium" + level));
            all.add(DILITHIUM.set("Dilithium" + level + "-AES", level, "dilithium" + level + "_aes"));
        }
        for (int level : List.of(1, 3, 5)) {
            int bits = 96 + 32 * level;
            for (String size : List.of(bits + "f", bits + "s")) {
                all.add(SPHINCS.set("SPHINCS+-SHA2-" + size + "-simple", level, "sha2_" + size + "_simple"));
                all.add(SPHINCS.set("SPHINCS+-SHAKE-" + size + "-simple", level, "shake_" + size + "_simple"));
            }
            all.add(SPHINCS.set("SPHINCS+-SHA2-" + bits + "f-robust", level, "sha2_" + bits + "f"));
            all.add(PICNIC.set("Picnic3-L" + level, level, "picnic3l" + level));
            all.add(GEMSS.set("GeMSS" + bits, level, "gemss" + bits));
            all.add(GEMSS.set("RedGeMSS" + bits, level, "redgemss" + bits));
            int kyber = 384 + 128 * level;
            all.add(KYBER.set("Kyber" + kyber + "-90s", level, "kyber" + kyber + "_aes"));
        }
        all.add(PICNIC.set("Picnic-L1-FS", 1, "picnicl1fs"));
        all.add(PICNIC.set("Picnic-L5-UR", 5, "picnicl5ur"));
        for (String form : List.of("Classic", "Circumzenithal", "Compressed")) {
            all.add(RAINBOW.set("Rainbow-III-" + form, 3, "rainbowIII" + form.toLowerCase(Locale.ROOT)));
            all.add(RAINBOW.set("Rainbow-V-" + form, 5, "rainbowV" + form.toLowerCase(Locale.ROOT)));
        }
        all.addAll(List.of(
                SIKE.set("SIKE-p434", 1, "sikep434"),
                SIKE.set("SIKE-p434-compressed", 1, "sikep434_compressed"),
                SIKE.set("SIKE-p503", 2, "sikep503"),
                SIKE.set("SIKE-p610", 3, "sikep610"),
                SIKE.set("SIKE-p751", 5, "sikep751"),
                FRODO.set("FrodoKEM-640-SHAKE", 1, "frodokem640shake"),
                FRODO.set("FrodoKEM-640-AES", 1, "frodokem640aes"),
                MCELIECE.set("Classic-McEliece-348864", 1, "mceliece348864r3")));
        all.sort(Comparator.comparing(implementation -> implementation.subject().family()));
        return all;
    }

    /** Bouncy Castle names all of a family's classes from one prefix. */
    private record Family(String id, Kind kind, Maturity standing, OldRelease release, String prefix) {
        Implementation set(String name, int level, String constant) {
            return release.implementation(name, id, level, standing, kind, () -> {
                Object set = release.constant(prefix + "Parameters", constant);
                return new OldKeys(
                        release,
                        prefix,
                        release.generate(prefix, release.create(prefix + "KeyGenerationParameters", RANDOM, set)));
            });
        }
    }

    private record OldKeys(OldRelease release, String prefix, OldRelease.Pair pair) implements Keys {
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
            byte[] made = bytes(
                    initialised(release.create(prefix + "Signer"), true, pair.privateHalf()),
                    "generateSignature",
                    message);
            // GeMSS's signer appends the message, which is no part of a signature's size.
            return prefix.equals(GEMSS.prefix()) ? Arrays.copyOf(made, made.length - message.length) : made;
        }

        @Override
        public boolean verifies(byte[] message, byte[] signature) {
            return (boolean) call(
                    initialised(release.create(prefix + "Signer"), false, pair.publicHalf()),
                    "verifySignature",
                    message,
                    signature);
        }

        @Override
        public Encapsulation encapsulate() {
            Object made =
                    call(release.create(prefix + "KEMGenerator", RANDOM), "generateEncapsulated", pair.publicHalf());
            return new Encapsulation(Secret.of(bytes(made, "getSecret")), bytes(made, "getEncapsulation"));
        }

        @Override
        public Secret decapsulate(byte[] ciphertext) {
            return Secret.of(
                    bytes(release.create(prefix + "KEMExtractor", pair.privateHalf()), "extractSecret", ciphertext));
        }
    }
}
