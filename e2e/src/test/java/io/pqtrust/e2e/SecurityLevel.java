package io.pqtrust.e2e;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import java.util.List;

/** A user's two algorithms, at one of the three strengths. */
record SecurityLevel(Algorithm signature, Algorithm kem) {
    static final SecurityLevel DEFAULT = new SecurityLevel(Catalogue.ML_DSA_65, Catalogue.ML_KEM_768);

    static List<SecurityLevel> all() {
        return List.of(
                new SecurityLevel(Catalogue.ML_DSA_44, Catalogue.ML_KEM_512),
                DEFAULT,
                new SecurityLevel(Catalogue.ML_DSA_87, Catalogue.ML_KEM_1024));
    }
}
