package io.pqtrust.crypto.awslc;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.bouncycastle.crypto.params.MLKEMParameters;
import org.bouncycastle.crypto.params.MLKEMPrivateKeyParameters;

/**
 * An algorithm as the library knows it.
 *
 * @param loadable turns a seed into a key that the library loads
 */
record ParameterSet(Algorithm algorithm, int number, int seedBytes, UnaryOperator<byte[]> loadable) {
    private static final List<ParameterSet> ALL = List.of(
            signature(Catalogue.ML_DSA_44, 44),
            signature(Catalogue.ML_DSA_65, 65),
            signature(Catalogue.ML_DSA_87, 87),
            kem(Catalogue.ML_KEM_512, 512, MLKEMParameters.ml_kem_512),
            kem(Catalogue.ML_KEM_768, 768, MLKEMParameters.ml_kem_768),
            kem(Catalogue.ML_KEM_1024, 1024, MLKEMParameters.ml_kem_1024));

    static Optional<ParameterSet> of(Algorithm algorithm) {
        for (ParameterSet set : ALL) {
            if (set.algorithm.equals(algorithm)) {
                return Optional.of(set);
            }
        }
        return Optional.empty();
    }

    private static ParameterSet signature(Algorithm algorithm, int number) {
        return new ParameterSet(algorithm, number, 32, UnaryOperator.identity());
    }

    /** aws-lc-rs has no way to load an ML-KEM seed, so Bouncy Castle expands it. */
    private static ParameterSet kem(Algorithm algorithm, int number, MLKEMParameters parameters) {
        return new ParameterSet(algorithm, number, 64, seed -> {
            var key = new MLKEMPrivateKeyParameters(parameters, seed);
            byte[] expanded = key.getEncoded();
            key.destroy();
            return expanded;
        });
    }
}
