package io.pqtrust.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class Argon2idTest {
    /** The key is what {@code openssl kdf} gives for the first spelling. */
    @ParameterizedTest
    @ValueSource(strings = {"Zo\u00eb", "Zoe\u0308"})
    void a_password_gives_openssls_key_however_its_letters_are_composed(String password) {
        assertThat(new Argon2id(64, 2, 4)
                        .stretch(password, "0123456789abcdef".getBytes(UTF_8))
                        .reveal())
                .asHexString()
                .isEqualTo("185C0791AC05A23DD4489D5AD994DC770BDDE900FBA800F3492C488F2A5F90AE");
    }

    @ParameterizedTest
    @CsvSource({"131073,1,1", "64,25,1", "1024,1,17", "31,1,4", "64,0,1", "64,1,0"})
    void costs_out_of_range_are_refused_by_name(int memoryKib, int iterations, int lanes) {
        assertThatThrownBy(() -> new Argon2id(memoryKib, iterations, lanes))
                .isInstanceOf(MalformedKeyException.class)
                .hasMessage(
                        "Argon2id may have 1 to 24 iterations, 1 to 16 lanes, and from 8 KiB for each lane to 128 MiB");
    }
}
