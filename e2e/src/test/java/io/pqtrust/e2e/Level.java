package io.pqtrust.e2e;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import java.util.List;

/** A user's two algorithms, at one of the three strengths. */
record Level(Algorithm signature, Algorithm kem) {
    static final Level DEFAULT = new Level(Catalogue.ML_DSA_65, Catalogue.ML_KEM_768);

    static List<Level> all() {
        return List.of(
                new Level(Catalogue.ML_DSA_44, Catalogue.ML_KEM_512),
                DEFAULT,
                new Level(Catalogue.ML_DSA_87, Catalogue.ML_KEM_1024));
    }
}
