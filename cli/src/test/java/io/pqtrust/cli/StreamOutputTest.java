package io.pqtrust.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.GlobalOptions;
import io.pqtrust.cli.command.Output;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.exchange.ExchangeReceiveCommand;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class StreamOutputTest extends CliTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private final Output output = new Output(false, new PrintWriter(out), new PrintWriter(err), () -> false);

    @Test
    void a_key_that_only_reaches_a_stream_is_not_acknowledged() {
        var receive = new ExchangeReceiveCommand();

        assertThat(receive.acknowledges(check(file("key")), output)).isTrue();
        assertThat(err.toString()).isEmpty();
        assertThat(receive.acknowledges(check("/dev/zero"), output)).isFalse();
        assertThat(err.toString()).contains("--keep is implied");
    }

    @Test
    void no_report_follows_a_file_onto_standard_output() {
        check("/dev/stdout");
        output.result("", "report");

        assertThat(out.toString()).isEmpty();
    }

    @Test
    void the_report_moves_to_standard_error_and_only_a_failure_joins_a_file_there() {
        output.reserveForFile(true, false);
        output.result("", "first");
        output.reserveForFile(true, true);
        output.result("", "second");
        output.warn("third");
        output.fail(Failure.usage("fourth"));

        assertThat(out.toString()).isEmpty();
        assertThat(err.toString().lines()).containsExactly("first", "pqtrust: fourth");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void secret_and_public_output_are_added_to_the_file_behind_a_descriptor() throws IOException {
        Path all = home.resolve("all.txt");
        try (OutputStream shell = Files.newOutputStream(all)) {
            shell.write('>');
            for (File descriptor : new File("/dev/fd").listFiles()) {
                if (descriptor.getCanonicalFile().equals(all.toFile().getCanonicalFile())) {
                    OutputFile file = check(descriptor.toString());
                    file.writeSecret(new byte[] {'s'});
                    file.writePublic("p");
                    break;
                }
            }
        }
        assertThat(all).hasContent(">sp");
    }

    private OutputFile check(String name) {
        return OutputFile.check(Path.of(name), new Context(new GlobalOptions(), environment, null, output));
    }
}
