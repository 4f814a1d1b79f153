package io.pqtrust.crypto;

/**
 * One row of the {@link Catalogue}.
 *
 * @param level the NIST security category, from 1 to 5
 * @param outputBytes the size of a signature, or of a KEM's ciphertext
 */
public record Algorithm(
        String name, Kind kind, Family family, String oid, int level, int publicKeyBytes, int outputBytes) {
    /** What a key is for. */
    public enum Kind {
        SIGNATURE,
        KEM
    }

    /** Algorithms that differ only in their parameters. */
    public enum Family {
        ML_DSA,
        ML_KEM
    }

    /** Returns this algorithm, if it is of the kind that the caller needs. */
    public Algorithm require(Kind needed) {
        if (kind != needed) {
            throw new UnsupportedAlgorithmException(
                    needed == Kind.SIGNATURE
                            ? name + " is a key encapsulation mechanism and cannot sign"
                            : name + " is a signature algorithm and cannot encapsulate keys");
        }
        return this;
    }

    @Override
    public String toString() {
        return name;
    }
}
