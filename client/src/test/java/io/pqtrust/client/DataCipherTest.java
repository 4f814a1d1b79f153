package io.pqtrust.client;

import static io.pqtrust.client.ScriptedTest.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataCipherTest {
    @Test
    void the_stored_bytes_of_a_key_are_all_that_it_takes() {
        Secret key = Secret.random();
        byte[] message = DataCipher.of(key).encrypt(new byte[] {7});

        assertThat(DataCipher.of(key.reveal()).decrypt(message)).containsExactly(7);
        assertFails(() -> DataCipher.of(new byte[64]), "wrong-kind-of-file", "32 raw bytes, and this has 64");
        assertFails(() -> DataCipher.of(new byte[0]), "wrong-kind-of-file", "this has 0");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 16, 65_536, 200_001})
    void streams_and_arrays_make_one_kind_of_message_which_needs_its_associated_data(int size) throws IOException {
        DataCipher cipher = DataCipher.of(key);
        byte[] data = Randomness.bytes(size);
        byte[] row = {1, 0, 4, 7};
        var streamed = new ByteArrayOutputStream();
        var back = new ByteArrayOutputStream();

        cipher.encrypt(new ByteArrayInputStream(data), streamed, row);
        cipher.decrypt(new ByteArrayInputStream(cipher.encrypt(data, row)), back, row);

        assertThat(cipher.decrypt(streamed.toByteArray(), row)).isEqualTo(data);
        assertThat(back.toByteArray()).isEqualTo(data);
        assertFails(() -> cipher.decrypt(streamed.toByteArray()), "altered-file", "other associated data");
        assertFails(
                () -> cipher.decrypt(new ByteArrayInputStream(streamed.toByteArray()), back), "altered-file", "other");
    }

    @Test
    void a_stream_that_is_cut_or_extended_releases_nothing() {
        DataCipher cipher = DataCipher.of(key);
        byte[] message = cipher.encrypt(Randomness.bytes(200_000));
        var released = new ByteArrayOutputStream();

        for (int length : List.of(0, 48, 49, 100_000, message.length - 1, message.length + 1)) {
            assertFails(
                    () -> cipher.decrypt(new ByteArrayInputStream(Arrays.copyOf(message, length)), released),
                    length < 49 ? "wrong-kind-of-file" : "altered-file",
                    "data");
        }
        assertThat(released.size()).isZero();
    }

    private final Secret key = Secret.random();

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 5000})
    void data_comes_back_only_whole_and_under_its_key(int size) {
        byte[] data = Randomness.bytes(size);
        byte[] message = DataCipher.of(key).encrypt(data);

        assertThat(DataCipher.of(key).decrypt(message)).isEqualTo(data);
        assertThat(DataCipher.of(key).encrypt(data)).isNotEqualTo(message);
        assertFails(() -> DataCipher.of(Secret.random()).decrypt(message), "altered-file", "another key");
        assertFails(() -> DataCipher.of(key).decrypt(Arrays.copyOf(message, 48)), "wrong-kind-of-file", "not data");
        for (int at : List.of(1, message.length / 2, message.length - 1)) {
            byte[] altered = message.clone();
            altered[at] ^= 1;
            assertFails(() -> DataCipher.of(key).decrypt(altered), "altered-file", "altered");
        }
        message[0] = 2;
        assertFails(
                () -> DataCipher.of(key).decrypt(message), "wrong-kind-of-file", "version 2, and this release reads");
    }
}
