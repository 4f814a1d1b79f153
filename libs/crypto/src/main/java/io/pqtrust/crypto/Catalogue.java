package io.pqtrust.crypto;

import io.pqtrust.api.Arguments;
import io.pqtrust.crypto.internal.AlgorithmNames;
import io.pqtrust.crypto.internal.UnsupportedAlgorithms;
import io.pqtrust.crypto.internal.kem.MlKem;
import io.pqtrust.crypto.internal.signature.Ecdsa;
import io.pqtrust.crypto.internal.signature.MlDsa;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.crypto.params.MLDSAParameters;
import org.bouncycastle.crypto.params.MLKEMParameters;

/** Every algorithm that pqtrust knows. */
public final class Catalogue {
    public static final Algorithm ML_DSA_44 =
            StandardAlgorithms.mlDsa(44, 17, 2, 1312, 2420, new MlDsa(MLDSAParameters.ml_dsa_44, 2560));
    public static final Algorithm ML_DSA_65 =
            StandardAlgorithms.mlDsa(65, 18, 3, 1952, 3309, new MlDsa(MLDSAParameters.ml_dsa_65, 4032));
    public static final Algorithm ML_DSA_87 =
            StandardAlgorithms.mlDsa(87, 19, 5, 2592, 4627, new MlDsa(MLDSAParameters.ml_dsa_87, 4896));
    public static final Algorithm ML_KEM_512 =
            StandardAlgorithms.mlKem(512, 1, 1, 800, 768, new MlKem(MLKEMParameters.ml_kem_512, 1632));
    public static final Algorithm ML_KEM_768 =
            StandardAlgorithms.mlKem(768, 2, 3, 1184, 1088, new MlKem(MLKEMParameters.ml_kem_768, 2400));
    public static final Algorithm ML_KEM_1024 =
            StandardAlgorithms.mlKem(1024, 3, 5, 1568, 1568, new MlKem(MLKEMParameters.ml_kem_1024, 3168));

    /** Most commands meet only these, and then never load the other rows' classes. */
    private static final List<Algorithm> USUAL =
            List.of(ML_DSA_44, ML_DSA_65, ML_DSA_87, ML_KEM_512, ML_KEM_768, ML_KEM_1024);

    private static final class AllRows {
        static final List<Algorithm> CLASSICAL = ClassicalAlgorithms.classical();
        static final List<Algorithm> ROWS = Stream.of(
                        USUAL,
                        StandardAlgorithms.slhDsa(),
                        CLASSICAL,
                        HybridAlgorithms.signatures(),
                        PairedKeys.rows(CLASSICAL),
                        HybridAlgorithms.kems(),
                        ExperimentalAlgorithms.signatures(),
                        ExperimentalAlgorithms.kems(),
                        ClassicalAlgorithms.stateful())
                .flatMap(List::stream)
                .toList();
    }

    private Catalogue() {}

    public static List<Algorithm> all() {
        return AllRows.ROWS;
    }

    /** Finds an algorithm by its name or an alias, whatever the case and punctuation, or by its OID. */
    public static Algorithm named(String name) {
        Arguments.required(name, "name");
        String wanted = AlgorithmNames.fold(name);
        List<Algorithm> found =
                matching(row -> AlgorithmNames.matches(row, wanted) || row.oid().equals(name));
        if (found.size() > 1) {
            throw new UnsupportedAlgorithmException(name + " is the OID of several algorithms; name one of " + found);
        }
        if (found.isEmpty()) {
            throw ASN1ObjectIdentifier.tryFromID(name) == null
                    ? UnsupportedAlgorithms.ofName(name)
                    : UnsupportedAlgorithms.ofOid(name);
        }
        return found.get(0);
    }

    /** Finds the algorithm of a public key. */
    static Algorithm identifiedBy(SubjectPublicKeyInfo key) {
        List<Algorithm> candidates = candidates(key.getAlgorithm());
        Algorithm found = candidates.get(0);
        for (Algorithm larger : candidates.subList(1, candidates.size())) {
            try {
                found = larger.scheme().isLargeEnough(key.getPublicKeyData().getOctets()) ? larger : found;
            } catch (RuntimeException e) {
                throw new MalformedKeyException("the public key is malformed", e);
            }
        }
        return found;
    }

    /**
     * Finds the algorithm that a key's identifier names. RSA's does not tell the size, so it gives RSA-2048: pass the
     * whole key to learn more.
     */
    static Algorithm identifiedBy(AlgorithmIdentifier identifier) {
        return candidates(identifier).get(0);
    }

    private static List<Algorithm> candidates(AlgorithmIdentifier identifier) {
        List<Algorithm> found = matching(row -> row.scheme().isIdentifiedBy(identifier, row.oid()));
        if (found.isEmpty()) {
            throw refusal(identifier);
        }
        return found;
    }

    private static UnsupportedAlgorithmException refusal(AlgorithmIdentifier identifier) {
        String oid = identifier.getAlgorithm().getId();
        if (oid.equals(Ecdsa.OID)) {
            return identifier.getParameters() instanceof ASN1ObjectIdentifier curve
                    ? UnsupportedAlgorithms.ofOid(curve.getId())
                    : new UnsupportedAlgorithmException(
                            "an ECDSA key must name its curve, not spell out its parameters; use P-256, P-384 or P-521");
        }
        List<Algorithm> rows = matching(row -> row.oid().equals(oid));
        return rows.isEmpty()
                ? UnsupportedAlgorithms.ofOid(oid)
                : new UnsupportedAlgorithmException(rows.get(0) + " takes no parameters, but some are present");
    }

    private static List<Algorithm> matching(Predicate<Algorithm> test) {
        List<Algorithm> usual = USUAL.stream().filter(test).toList();
        return usual.isEmpty() ? all().stream().filter(test).toList() : usual;
    }
}
