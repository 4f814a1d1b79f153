package io.pqtrust.crypto.awslc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Engines;
import java.net.URL;
import java.util.List;

/** What the build made. A test skips only if there is no library and none is required: one that is broken fails. */
final class Built {
    static final List<Algorithm> SIGNATURES = List.of(Catalogue.ML_DSA_44, Catalogue.ML_DSA_65, Catalogue.ML_DSA_87);
    static final List<Algorithm> KEMS = List.of(Catalogue.ML_KEM_512, Catalogue.ML_KEM_768, Catalogue.ML_KEM_1024);

    private Built() {}

    static URL library() {
        URL library = LibraryFile.bundled();
        assumeTrue(
                library != null || Boolean.getBoolean("native.required"),
                "the native library was not built; install cargo to run this test");
        assertThat(library).as("the library, which native.required asks for").isNotNull();
        return library;
    }

    static Engine engine() {
        library();
        assertThat(Engines.available().getFirst()).as(Engines::describe).isInstanceOf(NativeEngine.class);
        return Engines.available().getFirst();
    }

    static List<Engine> bothEngines() {
        return List.of(engine(), Engines.bouncyCastle());
    }
}
