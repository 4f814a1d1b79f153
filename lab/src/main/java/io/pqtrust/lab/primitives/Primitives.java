package io.pqtrust.lab.primitives;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.lab.algorithms.Implementation;
import io.pqtrust.lab.algorithms.Implementations;
import io.pqtrust.lab.result.Column;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Section;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Measures one algorithm's three operations. */
public final class Primitives {
    public static final String KEYGEN = "keygen";
    public static final String SIGN = "sign";
    public static final String VERIFY = "verify";
    public static final String ENCAPSULATE = "encapsulate";
    public static final String DECAPSULATE = "decapsulate";
    public static final String PUBLIC_KEY = "publicKeyBytes";
    public static final String PRIVATE_KEY = "privateKeyBytes";
    public static final String SIGNATURE = "signatureBytes";
    public static final String CIPHERTEXT = "ciphertextBytes";

    public static final Section SIGNATURES = Section.of(
            "signatures",
            "Signatures",
            List.of("Messages have 32 bytes. Where signatures vary in size, the longest is given."),
            Column.millis(KEYGEN, "keygen"),
            Column.millis(SIGN, "sign"),
            Column.millis(VERIFY, "verify"),
            Column.bytes(PUBLIC_KEY, "public key"),
            Column.bytes(PRIVATE_KEY, "private key"),
            Column.bytes(SIGNATURE, "signature"));
    public static final Section KEMS = Section.of(
            "kems",
            "Key encapsulation",
            List.of("An encryption scheme is measured on a random key of 32 bytes."),
            Column.millis(KEYGEN, "keygen"),
            Column.millis(ENCAPSULATE, "encapsulate"),
            Column.millis(DECAPSULATE, "decapsulate"),
            Column.bytes(PUBLIC_KEY, "public key"),
            Column.bytes(PRIVATE_KEY, "private key"),
            Column.bytes(CIPHERTEXT, "ciphertext"));

    static final int MESSAGE_BYTES = 32;

    /** One of each major family at its lowest level, and every standard lattice set. */
    private static final Set<String> USUAL = Set.of(
            "ML-DSA-44",
            "ML-DSA-65",
            "ML-DSA-87",
            "ML-KEM-512",
            "ML-KEM-768",
            "ML-KEM-1024",
            "SLH-DSA-SHA2-128f",
            "ECDSA-P256",
            "MLDSA65-ECDSA-P256-SHA512",
            "Falcon-512",
            "MAYO-2",
            "Dilithium2-AES",
            "CROSS-rsdpg-128-balanced",
            "Picnic3-L1",
            "X-Wing",
            "HQC-128",
            "BIKE-L1",
            "NTRU-HPS-2048-509",
            "Kyber512-90s",
            "FrodoKEM-640-SHAKE",
            "SIKE-p434");

    /** These are also measured on the other engines. */
    private static final Set<String> DEFAULTS = Set.of("ML-DSA-65", "ML-KEM-768");

    private Primitives() {}

    public static boolean isUsual(Implementation implementation) {
        return DEFAULTS.contains(implementation.name())
                || (USUAL.contains(implementation.name())
                        && implementation.equals(Implementations.preferred(implementation.name())));
    }

    public static Section section(Implementation implementation) {
        return implementation.kind() == Algorithm.Kind.KEM ? KEMS : SIGNATURES;
    }

    public static Row measure(Implementation implementation, Duration budget) {
        return implementation.kind() == Algorithm.Kind.KEM
                ? new KemTrials(implementation).measure(budget)
                : new SignatureTrials(implementation).measure(budget);
    }
}
