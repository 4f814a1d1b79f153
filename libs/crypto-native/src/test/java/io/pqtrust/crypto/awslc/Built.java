package io.pqtrust.crypto.awslc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Engines;
import java.net.URL;
import java.util.List;
import net.jqwik.api.lifecycle.LifecycleContext;
import net.jqwik.api.lifecycle.SkipExecutionHook;

/** What the build made. A test skips only if there is no library and none is required: one that is broken fails. */
final class Built {
    static final List<Algorithm> SIGNATURES = List.of(Catalogue.ML_DSA_44, Catalogue.ML_DSA_65, Catalogue.ML_DSA_87);
    static final List<Algorithm> KEMS = List.of(Catalogue.ML_KEM_512, Catalogue.ML_KEM_768, Catalogue.ML_KEM_1024);

    private static final String ABSENT = "the native library was not built; install cargo to run this test";

    private Built() {}

    /** Skips properties, where a failed assumption would only discard one try. */
    static final class Needed implements SkipExecutionHook {
        @Override
        public SkipResult shouldBeSkipped(LifecycleContext context) {
            return isExpected() ? SkipResult.doNotSkip() : SkipResult.skip(ABSENT);
        }
    }

    private static boolean isExpected() {
        return LibraryFile.bundled() != null || Boolean.getBoolean("native.required");
    }

    static URL library() {
        URL library = LibraryFile.bundled();
        assumeTrue(isExpected(), ABSENT);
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
