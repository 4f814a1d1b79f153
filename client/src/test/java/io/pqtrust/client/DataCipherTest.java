package io.pqtrust.client;

import static io.pqtrust.client.ScriptedTest.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataCipherTest {
    private final Secret key = Secret.random();

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 5000})
    void data_comes_back_only_whole_and_under_its_key(int size) {
        byte[] data = Randomness.bytes(size);
        byte[] message = DataCipher.encrypt(key, data);

        assertThat(DataCipher.decrypt(key, message)).isEqualTo(data);
        assertThat(DataCipher.encrypt(key, data)).isNotEqualTo(message);
        assertFails(() -> DataCipher.decrypt(Secret.random(), message), "altered-file", "another key");
        assertFails(() -> DataCipher.decrypt(key, Arrays.copyOf(message, 48)), "wrong-kind-of-file", "not data");
        for (int at : List.of(1, message.length / 2, message.length - 1)) {
            byte[] altered = message.clone();
            altered[at] ^= 1;
            assertFails(() -> DataCipher.decrypt(key, altered), "altered-file", "altered");
        }
        message[0] = 2;
        assertFails(() -> DataCipher.decrypt(key, message), "wrong-kind-of-file", "version 2, and this release reads");
    }
}
