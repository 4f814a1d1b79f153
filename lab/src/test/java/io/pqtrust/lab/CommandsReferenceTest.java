package io.pqtrust.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Generates the reference's page of commands from the same model as {@code --help}. It is here because only the lab's
 * program has them all. {@code -Dpqtrust.docs.write} rewrites the page.
 */
class CommandsReferenceTest {
    private static final Path PAGE = Path.of(System.getProperty("pqtrust.checkout"), "docs/reference/commands.md");
    private static final String MARK = "<!-- The rest is generated from the code. CONTRIBUTING.md says how. -->\n";

    private final StringBuilder page = new StringBuilder();

    @Test
    void the_commands_page_is_current() throws IOException {
        String committed = Files.readString(PAGE);
        assertThat(committed).contains(MARK);
        page.append(committed, 0, committed.indexOf(MARK) + MARK.length());

        CommandSpec root = HelpExamplesTest.everyCommand().getCommandSpec();
        block("| Command | Does |\n|---|---|");
        for (CommandSpec command : children(root)) {
            row(
                    "[" + command.name() + "](#pqtrust-" + command.name() + ")",
                    description(command).lines().findFirst().orElse(""));
        }
        block("## Options of every command");
        options(root);
        children(root).forEach(command -> command(command, "##"));

        if (Boolean.getBoolean("pqtrust.docs.write")) {
            Files.writeString(PAGE, page);
        }
        assertThat(PAGE)
                .as("commands.md is stale; run this test with -Dpqtrust.docs.write=true")
                .hasContent(page.toString());
    }

    private void command(CommandSpec command, String level) {
        block(level + " " + command.qualifiedName());
        block(description(command));
        options(command);
        block("```sh\n" + String.join("\n", command.usageMessage().footer()) + "\n```");
        children(command).forEach(child -> command(child, level + "#"));
    }

    private void options(CommandSpec command) {
        List<ArgSpec> own = Stream.<ArgSpec>concat(command.positionalParameters().stream(), command.options().stream())
                .filter(argument -> !argument.inherited() && !argument.hidden())
                .toList();
        if (!own.isEmpty()) {
            block("| Argument | Meaning |\n|---|---|");
        }
        for (ArgSpec argument : own) {
            boolean required = argument.required() && argument.group() == null;
            row("`" + spelling(argument) + "`" + (required ? " (required)" : ""), text(argument.description()));
        }
    }

    private void block(String block) {
        page.append('\n').append(block).append('\n');
    }

    private void row(String name, String meaning) {
        page.append("| %s | %s |\n"
                .formatted(
                        name.replace("|", "\\|"),
                        meaning.replaceAll("\\s+", " ").replace("|", "\\|")));
    }

    private static String spelling(ArgSpec argument) {
        String value = argument.paramLabel() + (argument.isMultiValue() ? "..." : "");
        if (argument instanceof OptionSpec option) {
            return String.join(", ", option.names()) + (option.typeInfo().isBoolean() ? "" : " " + value);
        }
        return value;
    }

    private static List<CommandSpec> children(CommandSpec command) {
        return command.subcommands().values().stream()
                .map(CommandLine::getCommandSpec)
                .distinct()
                .filter(child -> !child.usageMessage().hidden())
                .toList();
    }

    private static String description(CommandSpec command) {
        return text(command.usageMessage().description());
    }

    /** Picocli's texts are format strings. */
    private static String text(String[] lines) {
        return String.format(Locale.ROOT, String.join("\n", lines))
                .stripIndent()
                .strip();
    }
}
