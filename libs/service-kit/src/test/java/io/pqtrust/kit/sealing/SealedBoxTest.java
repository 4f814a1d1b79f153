package io.pqtrust.kit.sealing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.crypto.Secret;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class SealedBoxTest {
    private final Secret key = Secret.random();
    private final Secret value = Secret.random();
    private final byte[] box = SealedBox.seal(key, "row 1", value);

    @Test
    void a_box_opens_only_under_its_key_and_in_its_row() {
        assertThat(SealedBox.open(key, "row 1", box)).contains(value);
        assertThat(SealedBox.open(key, "row 2", box)).isEmpty();
        assertThat(SealedBox.open(Secret.random(), "row 1", box)).isEmpty();
    }

    @Test
    void no_altered_or_shortened_box_opens() {
        for (int at = 0; at < box.length; at++) {
            byte[] altered = box.clone();
            altered[at] ^= 1;
            assertThat(SealedBox.open(key, "row 1", altered)).isEmpty();
            assertThat(SealedBox.open(key, "row 1", Arrays.copyOf(box, at))).isEmpty();
        }
    }

    @Test
    void a_later_format_is_not_taken_for_damage() {
        box[0] = 2;

        assertThatThrownBy(() -> SealedBox.open(key, "row 1", box))
                .hasMessage("the sealed row 1 has format version 2, and this release reads version 1; upgrade pqtrust");
    }

    @Test
    void equal_values_are_sealed_differently() {
        assertThat(SealedBox.seal(key, "row 1", value)).isNotEqualTo(box);
    }
}
