package io.pqtrust.crypto;

import io.pqtrust.crypto.Algorithm.Family;
import java.util.List;
import java.util.Locale;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.crypto.params.MLDSAParameters;
import org.bouncycastle.crypto.params.MLKEMParameters;

/** Every algorithm that pqtrust knows. */
public final class Catalogue {
    public static final Algorithm ML_DSA_44 = mlDsa(44, 17, 2, 1312, 2420, new MlDsa(MLDSAParameters.ml_dsa_44, 2560));
    public static final Algorithm ML_DSA_65 = mlDsa(65, 18, 3, 1952, 3309, new MlDsa(MLDSAParameters.ml_dsa_65, 4032));
    public static final Algorithm ML_DSA_87 = mlDsa(87, 19, 5, 2592, 4627, new MlDsa(MLDSAParameters.ml_dsa_87, 4896));
    public static final Algorithm ML_KEM_512 = mlKem(512, 1, 1, 800, 768, new MlKem(MLKEMParameters.ml_kem_512, 1632));
    public static final Algorithm ML_KEM_768 = mlKem(768, 2, 3, 1184, 1088, new MlKem(MLKEMParameters.ml_kem_768, 2400));
    public static final Algorithm ML_KEM_1024 = mlKem(1024, 3, 5, 1568, 1568, new MlKem(MLKEMParameters.ml_kem_1024, 3168));

    private static final List<Algorithm> ALL =
            List.of(ML_DSA_44, ML_DSA_65, ML_DSA_87, ML_KEM_512, ML_KEM_768, ML_KEM_1024);

    private Catalogue() {}

    public static List<Algorithm> all() {
        return ALL;
    }

    /** Finds an algorithm by name, whatever its case and punctuation. */
    public static Algorithm named(String name) {
        String wanted = fold(name);
        return ALL.stream()
                .filter(algorithm -> fold(algorithm.name()).equals(wanted))
                .findFirst()
                .orElseThrow(() -> unknown(name));
    }

    /** Finds the algorithm that a key or a signature names. */
    public static Algorithm identifiedBy(AlgorithmIdentifier identifier) {
        String oid = identifier.getAlgorithm().getId();
        Algorithm found = ALL.stream()
                .filter(algorithm -> algorithm.oid().equals(oid))
                .findFirst()
                .orElseThrow(() -> unknown(oid));
        if (identifier.getParameters() != null) {
            throw new UnsupportedAlgorithmException(found + " takes no parameters, but some are present");
        }
        return found;
    }

    private static UnsupportedAlgorithmException unknown(String name) {
        return new UnsupportedAlgorithmException("the algorithm " + name + " is not supported; use one of " + ALL);
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }

    private static Algorithm mlDsa(int set, int arc, int level, int keyBytes, int signatureBytes, MlDsa scheme) {
        String oid = "2.16.840.1.101.3.4.3." + arc;
        return new Algorithm("ML-DSA-" + set, Family.ML_DSA, oid, level, keyBytes, signatureBytes, scheme);
    }

    private static Algorithm mlKem(int set, int arc, int level, int keyBytes, int ciphertextBytes, MlKem scheme) {
        String oid = "2.16.840.1.101.3.4.4." + arc;
        return new Algorithm("ML-KEM-" + set, Family.ML_KEM, oid, level, keyBytes, ciphertextBytes, scheme);
    }
}
