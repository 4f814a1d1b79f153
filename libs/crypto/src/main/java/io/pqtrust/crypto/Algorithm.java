package io.pqtrust.crypto;

import io.pqtrust.api.Arguments;
import io.pqtrust.crypto.internal.Scheme;
import io.pqtrust.crypto.internal.signature.StatefulHashBased;
import java.util.List;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;

/** One row of the {@link Catalogue}. There is one instance of each. */
public final class Algorithm {
    /** What a key is for. */
    public enum Kind {
        SIGNATURE,
        KEM
    }

    /** How far an algorithm can be relied on, which is what policies decide by. */
    public enum Status {
        /** Post-quantum, and standardised by NIST. */
        STANDARD,
        /** Falls to a quantum computer: for migration and baselines. */
        CLASSICAL,
        /** A post-quantum and a classical algorithm together, safe while either is. */
        HYBRID,
        /** Post-quantum, but its definition or encoding may still change. */
        EXPERIMENTAL,
        /** Stateful: its signatures are verified, but never made. */
        VERIFY_ONLY
    }

    /** Algorithms that differ only in their parameters. */
    public enum Family {
        ML_DSA(Kind.SIGNATURE, Status.STANDARD),
        SLH_DSA(Kind.SIGNATURE, Status.STANDARD),
        ML_KEM(Kind.KEM, Status.STANDARD),
        ECDSA(Kind.SIGNATURE, Status.CLASSICAL),
        EDDSA(Kind.SIGNATURE, Status.CLASSICAL),
        RSA(Kind.SIGNATURE, Status.CLASSICAL),
        COMPOSITE_ML_DSA(Kind.SIGNATURE, Status.HYBRID),
        ALTERNATIVE_SIGNATURE(Kind.SIGNATURE, Status.HYBRID),
        COMPOSITE_ML_KEM(Kind.KEM, Status.HYBRID),
        X_WING(Kind.KEM, Status.HYBRID),
        FALCON(Kind.SIGNATURE, Status.EXPERIMENTAL),
        MAYO(Kind.SIGNATURE, Status.EXPERIMENTAL),
        HQC(Kind.KEM, Status.EXPERIMENTAL),
        BIKE(Kind.KEM, Status.EXPERIMENTAL),
        FRODO_KEM(Kind.KEM, Status.EXPERIMENTAL),
        NTRU(Kind.KEM, Status.EXPERIMENTAL),
        NTRU_LPRIME(Kind.KEM, Status.EXPERIMENTAL),
        STREAMLINED_NTRU_PRIME(Kind.KEM, Status.EXPERIMENTAL),
        SABER(Kind.KEM, Status.EXPERIMENTAL),
        CLASSIC_MCELIECE(Kind.KEM, Status.EXPERIMENTAL),
        XMSS(Kind.SIGNATURE, Status.VERIFY_ONLY),
        LMS(Kind.SIGNATURE, Status.VERIFY_ONLY);

        private final Kind kind;
        private final Status status;

        Family(Kind kind, Status status) {
            this.kind = kind;
            this.status = status;
        }
    }

    /** What {@link #publicKeyBytes} and {@link #outputBytes} return. */
    record Sizes(int publicKeyBytes, int outputBytes) {}

    private final String name;
    private final Family family;
    private final String oid;
    private final int level;
    private final Sizes sizes;
    private final Scheme scheme;
    private final List<String> aliases;

    Algorithm(String name, Family family, String oid, int level, Sizes sizes, Scheme scheme, String... aliases) {
        this.name = name;
        this.family = family;
        this.oid = oid;
        this.level = level;
        this.sizes = sizes;
        this.scheme = scheme;
        this.aliases = List.of(aliases);
    }

    public String name() {
        return name;
    }

    /** Other names that {@link Catalogue#named} accepts, apart from changes of case and punctuation. */
    public List<String> aliases() {
        return aliases;
    }

    public Kind kind() {
        return family.kind;
    }

    public Family family() {
        return family;
    }

    public Status status() {
        return family.status;
    }

    /** The OID in its public keys. The ECDSA rows share one, and so do the RSA rows. */
    public String oid() {
        return oid;
    }

    /** The NIST security category, from 1 to 5, or 0 for a classical algorithm. */
    public int level() {
        return level;
    }

    /** The size of a public key without its SubjectPublicKeyInfo; the largest, where it varies. */
    public int publicKeyBytes() {
        return sizes.publicKeyBytes();
    }

    /** The size of a KEM's ciphertext, or of a signature; the largest, where signatures vary. An RSA key of a size between two rows makes longer ones than its row says. */
    public int outputBytes() {
        return sizes.outputBytes();
    }

    AlgorithmIdentifier keyIdentifier() {
        return new AlgorithmIdentifier(new ASN1ObjectIdentifier(oid), scheme.keyParameters());
    }

    Scheme scheme() {
        return scheme;
    }

    /**
     * Whether moving to this from the other is a downgrade: from post-quantum to classical, or from standard or hybrid to
     * experimental. Levels are not compared, since a policy sets the lowest that it accepts.
     */
    public boolean isDowngradeFrom(Algorithm other) {
        return assurance() < other.assurance();
    }

    private int assurance() {
        return switch (status()) {
            case CLASSICAL -> 0;
            case EXPERIMENTAL -> 1;
            case STANDARD, HYBRID, VERIFY_ONLY -> 2;
        };
    }

    /** Returns this algorithm, if it is of the kind that the caller needs. */
    public Algorithm require(Kind needed) {
        Arguments.required(needed, "needed");
        if (kind() != needed) {
            throw new UnsupportedAlgorithmException(
                    needed == Kind.SIGNATURE
                            ? name + " is a key encapsulation mechanism and cannot sign"
                            : name + " is a signature algorithm and cannot encapsulate keys");
        }
        return this;
    }

    /** Returns this algorithm, if pqtrust makes and holds its private keys, as it must for an issuer or a user. */
    public Algorithm requirePrivateKeys() {
        if (status() == Status.VERIFY_ONLY) {
            throw StatefulHashBased.refusal();
        }
        return this;
    }

    @Override
    public String toString() {
        return name;
    }
}
