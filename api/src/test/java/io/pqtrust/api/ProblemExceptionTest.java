package io.pqtrust.api;

import static io.pqtrust.api.ProblemCode.INVALID_REQUEST;
import static io.pqtrust.api.ProblemCode.UNKNOWN_CERTIFICATE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ProblemExceptionTest {
    @Test
    void every_code_is_found_by_its_text() {
        assertThat(ProblemCode.values())
                .allSatisfy(code -> assertThat(ProblemCode.parse(code.text())).contains(code));
        assertThat(UNKNOWN_CERTIFICATE.text()).isEqualTo("unknown-certificate");
        assertThat(ProblemCode.parse("from-a-later-release")).isEmpty();
    }

    @Test
    void quoted_input_cannot_forge_a_log_line_drive_a_terminal_or_break_a_text_column() {
        assertThat(detail("Zoë 🔑\0\n\033[2J")).isEqualTo("Zoë 🔑\\00\\0a\\1b[2J");
    }

    @Test
    void a_long_quotation_is_shortened_and_the_advice_after_it_is_kept() {
        assertThat(detail("\"" + "🔑".repeat(400_000) + "\" is not a serial"))
                .hasSizeLessThan(5000)
                .startsWith("\"🔑")
                .endsWith("🔑\" is not a serial");
    }

    @Property(seed = "3", tries = 200)
    void a_detail_is_the_same_after_crossing_the_wire(@ForAll String text, @ForAll @IntRange(max = 200) int copies) {
        String sent = detail(text.repeat(copies));

        assertThat(detail(new String(sent.getBytes(UTF_8), UTF_8))).isEqualTo(sent);
    }

    private static String detail(String text) {
        return new ProblemException(INVALID_REQUEST, text).detail();
    }
}
