package io.pqtrust.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SearchTest {
    private static final List<Function<byte[], String>> ENCODINGS = List.of(
            bytes -> new String(bytes, ISO_8859_1),
            HexFormat.of()::formatHex,
            HexFormat.ofDelimiter(":").withUpperCase()::formatHex,
            Base64.getEncoder()::encodeToString,
            Base64.getUrlEncoder()::encodeToString,
            Base64.getMimeEncoder(8, new byte[] {'\n'})::encodeToString,
            bytes -> Base64.getMimeEncoder(8, new byte[] {'\n'})
                    .encodeToString(bytes)
                    .replace("\n", "\\n"));

    static IntStream offsets() {
        return IntStream.range(0, 7);
    }

    @ParameterizedTest
    @MethodSource("offsets")
    void finds_a_value_in_every_encoding_and_finds_no_other(int offset) {
        var random = new Random(offset);
        byte[] content = new byte[offset + 16 + offset / 2];
        byte[] absent = new byte[32];
        random.nextBytes(content);
        random.nextBytes(absent);
        SecretScanner search = new SecretScanner()
                .add("present", Arrays.copyOfRange(content, offset, offset + 16))
                .add("absent", absent);

        for (Function<byte[], String> encoding : ENCODINGS) {
            String text = encoding.apply(content);
            assertThat(search.in(text.getBytes(ISO_8859_1))).as(text).containsExactly("present");
        }
    }

    @Test
    void finds_the_end_of_a_value() {
        byte[] value = new byte[40];
        new Random(1).nextBytes(value);

        assertThat(new SecretScanner().add("key", value).in(Arrays.copyOfRange(value, 24, 40)))
                .containsExactly("key");
    }

    @Test
    void one_signature_is_not_found_in_others_by_its_padding() throws IOException {
        PrivateKey key = PrivateKey.generate(Catalogue.ML_DSA_65);
        var others = new ByteArrayOutputStream();
        var search = new SecretScanner();
        for (byte message = 0; message < 100; message++) {
            others.write(key.sign(new byte[] {message}));
            search.add("absent", key.sign(new byte[] {message, 0}));
        }
        byte[] present = key.sign(new byte[0]);
        others.write(present);

        assertThat(search.add("present", present).in(others.toByteArray())).containsExactly("present");
    }

    @Test
    void refuses_a_value_that_it_could_not_find() {
        assertThatThrownBy(() -> new SecretScanner().add("wiped", new byte[32])).hasMessageContaining("wiped");
    }
}
