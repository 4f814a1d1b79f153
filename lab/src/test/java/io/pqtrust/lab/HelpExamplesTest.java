package io.pqtrust.lab;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.cli.Pqtrust;
import io.pqtrust.cli.command.Action;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Checks the examples of every {@code pqtrust} command. It is here because only the lab's program has them all. */
class HelpExamplesTest {
    private static final Pattern SHELL_WORD = Pattern.compile("'([^']*)'|\\S+");

    static CommandLine everyCommand() {
        // Running attaches the lab's commands to the real parser.
        var lab = new CommandLine(new Lab());
        var nowhere = new PrintWriter(Writer.nullWriter());
        Pqtrust.runWithLab(lab, List.of("--help"), Map.of(), nowhere, nowhere);
        return lab.getParent();
    }

    static Stream<Named<CommandSpec>> commands() {
        return withDescendants(everyCommand()).map(command -> Named.of(command.qualifiedName(), command));
    }

    @ParameterizedTest
    @MethodSource("commands")
    void a_command_has_examples_of_its_own_that_parse(CommandSpec command) {
        List<String> examples = String.join("\n", command.usageMessage().footer())
                .replace("\\\n", "")
                .lines()
                .toList();

        // A command with no footer inherits its parent's, whose examples are for other commands.
        assertThat(examples)
                .as("the footer of %s", command.qualifiedName())
                .isNotEmpty()
                .allMatch(example -> (example + " ").startsWith(command.qualifiedName() + " "));
        for (String example : examples) {
            String[] arguments = SHELL_WORD
                    .matcher(example)
                    .results()
                    .skip(1)
                    .map(word -> word.group(1) == null ? word.group() : word.group(1))
                    .toArray(String[]::new);
            List<CommandLine> parsed =
                    command.root().commandLine().parseArgs(arguments).asCommandLineList();

            assertThat(parsed.getLast().<Object>getCommand()).as(example).isInstanceOf(Action.class);
        }
    }

    private static Stream<CommandSpec> withDescendants(CommandLine command) {
        return Stream.concat(
                Stream.of(command.getCommandSpec()),
                command.getSubcommands().values().stream().flatMap(HelpExamplesTest::withDescendants));
    }
}
