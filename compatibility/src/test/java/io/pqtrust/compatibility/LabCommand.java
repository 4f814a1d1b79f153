package io.pqtrust.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.cli.Pqtrust;
import io.pqtrust.lab.Lab;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs {@code pqtrust lab} in this JVM. */
final class LabCommand {
    private LabCommand() {}

    /** Returns all that it printed. */
    static String run(int status, Path home, Object... arguments) {
        var printed = new StringWriter();
        var out = new PrintWriter(printed);
        List<String> words = Stream.concat(
                        Stream.of("lab"), Stream.of(arguments).map(String::valueOf))
                .toList();
        assertThat(Pqtrust.runWithLab(new Lab(), words, Map.of("PQTRUST_HOME", home.toString()), out, out))
                .as(printed::toString)
                .isEqualTo(status);
        return printed.toString();
    }
}
