package io.pqtrust.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.stream.Stream;
import org.bouncycastle.util.Iterable;
import org.junit.jupiter.api.Test;

class EngineChoiceTest {
    private static final Iterable<Engine> TOO_NEW = failing(new UnsupportedClassVersionError("class file version 69"));

    @Test
    void an_engine_that_fails_to_load_is_skipped_and_the_reason_kept() {
        var broken = new ServiceConfigurationError("wrapper", new IllegalStateException("no library\nfor this system"));

        assertThat(EngineChoice.make(null, TOO_NEW).of(Catalogue.ML_DSA_65)).isSameAs(Engines.bouncyCastle());
        assertThat(EngineChoice.make("auto", TOO_NEW).describe()).contains("needs a newer Java");
        assertThat(EngineChoice.make("", failing(broken)).describe()).endsWith(": no library for this system");
        assertThat(EngineChoice.make(null, List.of()).describe()).endsWith("not on the class path");
    }

    @Test
    void the_setting_can_require_the_native_engine_or_turn_it_off() {
        assertThatThrownBy(() -> EngineChoice.make("native", TOO_NEW))
                .hasMessageContainingAll("required", "newer Java");
        assertThat(EngineChoice.make(" BouncyCastle", TOO_NEW).describe()).endsWith("turns it off");
        assertThatThrownBy(() -> EngineChoice.make("fast", List.of()))
                .hasMessageContaining("auto, native or bouncycastle");
    }

    private static Iterable<Engine> failing(Error error) {
        return () -> Stream.of(error)
                .<Engine>map(failure -> {
                    throw failure;
                })
                .iterator();
    }
}
