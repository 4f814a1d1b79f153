package io.pqtrust.cli.manual;

import io.pqtrust.cli.CommandTree;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Every command with its options and examples, from the same model as {@code --help}. */
final class CommandsPage {
    private CommandsPage() {}

    static Markdown render() {
        CommandSpec root = CommandTree.root();
        var page = new Markdown().table("Command", "Does");
        for (CommandSpec command : children(root)) {
            page.row(
                    "[" + command.name() + "](#pqtrust-" + command.name() + ")",
                    description(command).lines().findFirst().orElse(""));
        }
        options(page.block("## Options of every command"), root);
        children(root).forEach(command -> command(page, command, "##"));
        return page;
    }

    private static void command(Markdown page, CommandSpec command, String level) {
        page.block(level + " " + command.qualifiedName()).block(description(command));
        options(page, command);
        page.block("```sh\n" + String.join("\n", command.usageMessage().footer()) + "\n```");
        children(command).forEach(child -> command(page, child, level + "#"));
    }

    private static void options(Markdown page, CommandSpec command) {
        List<ArgSpec> own = Stream.<ArgSpec>concat(command.positionalParameters().stream(), command.options().stream())
                .filter(argument -> !argument.inherited() && !argument.hidden())
                .toList();
        if (!own.isEmpty()) {
            page.table("Argument", "Meaning");
            own.forEach(argument -> page.row(
                    Markdown.code(spelling(argument))
                            + (argument.required() && argument.group() == null ? " (required)" : ""),
                    text(argument.description())));
        }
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
