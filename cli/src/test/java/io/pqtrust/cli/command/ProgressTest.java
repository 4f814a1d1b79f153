package io.pqtrust.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    void on_a_terminal_it_fills_one_line_and_then_clears_it() {
        run(true);

        assertThat(err.toString())
                .contains("Sealing [", "  0%", "#".repeat(30) + "] 100%")
                .doesNotContain("\n")
                .endsWith(" \r");
        assertThat(out.toString()).isEmpty();
    }

    @Test
    void elsewhere_it_writes_nothing() {
        run(false);

        assertThat(err.toString() + out).isEmpty();
    }

    private void run(boolean terminal) {
        var output = new Output(false, new PrintWriter(out), new PrintWriter(err), () -> terminal);
        try (Progress progress = Progress.of(output, "Sealing", 10)) {
            progress.advance(4);
            progress.advance(6);
        }
    }
}
