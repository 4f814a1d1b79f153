package io.pqtrust.crypto;

import io.pqtrust.crypto.Algorithm.Family;
import io.pqtrust.crypto.Algorithm.Sizes;
import io.pqtrust.crypto.internal.kem.MlKem;
import io.pqtrust.crypto.internal.signature.MlDsa;
import io.pqtrust.crypto.internal.signature.SlhDsa;
import java.util.List;
import org.bouncycastle.crypto.params.SLHDSAParameters;

/** The rows of FIPS 203, 204 and 205. */
final class StandardAlgorithms {
    private static final String SIGNATURES = "2.16.840.1.101.3.4.3.";
    private static final String KEMS = "2.16.840.1.101.3.4.4.";

    private StandardAlgorithms() {}

    static Algorithm mlDsa(int set, int arc, int level, int keyBytes, int signatureBytes, MlDsa scheme) {
        String name = "ML-DSA-" + set;
        return new Algorithm(name, Family.ML_DSA, SIGNATURES + arc, level, new Sizes(keyBytes, signatureBytes), scheme);
    }

    static Algorithm mlKem(int set, int arc, int level, int keyBytes, int ciphertextBytes, MlKem scheme) {
        return new Algorithm(
                "ML-KEM-" + set, Family.ML_KEM, KEMS + arc, level, new Sizes(keyBytes, ciphertextBytes), scheme);
    }

    static List<Algorithm> slhDsa() {
        return List.of(
                slhDsa("SHA2-128s", 20, 1, 7856, SLHDSAParameters.sha2_128s),
                slhDsa("SHA2-128f", 21, 1, 17088, SLHDSAParameters.sha2_128f),
                slhDsa("SHA2-192s", 22, 3, 16224, SLHDSAParameters.sha2_192s),
                slhDsa("SHA2-192f", 23, 3, 35664, SLHDSAParameters.sha2_192f),
                slhDsa("SHA2-256s", 24, 5, 29792, SLHDSAParameters.sha2_256s),
                slhDsa("SHA2-256f", 25, 5, 49856, SLHDSAParameters.sha2_256f),
                slhDsa("SHAKE-128s", 26, 1, 7856, SLHDSAParameters.shake_128s),
                slhDsa("SHAKE-128f", 27, 1, 17088, SLHDSAParameters.shake_128f),
                slhDsa("SHAKE-192s", 28, 3, 16224, SLHDSAParameters.shake_192s),
                slhDsa("SHAKE-192f", 29, 3, 35664, SLHDSAParameters.shake_192f),
                slhDsa("SHAKE-256s", 30, 5, 29792, SLHDSAParameters.shake_256s),
                slhDsa("SHAKE-256f", 31, 5, 49856, SLHDSAParameters.shake_256f));
    }

    private static Algorithm slhDsa(String set, int arc, int level, int signatureBytes, SLHDSAParameters parameters) {
        int keyBytes = 2 * parameters.getN();
        return new Algorithm(
                "SLH-DSA-" + set,
                Family.SLH_DSA,
                SIGNATURES + arc,
                level,
                new Sizes(keyBytes, signatureBytes),
                new SlhDsa(parameters));
    }
}
