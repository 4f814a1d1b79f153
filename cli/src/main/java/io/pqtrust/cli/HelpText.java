package io.pqtrust.cli;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A command's help: its own options, then its footer, which holds its examples. Only the root lists the global options. */
final class HelpText extends Help {
    private static final String GLOBAL_OPTIONS =
            "Global options, such as --json and --force, are listed by `pqtrust --help`.";
    private static final String EXIT_STATUS =
            "Exit status: 0 success, 1 refused or invalid, 2 wrong usage or unreadable input, 3 unreachable.";

    private HelpText(CommandSpec command, ColorScheme colors) {
        super(command, colors);
    }

    static String of(CommandLine command) {
        return command.setHelpFactory(HelpText::new).getUsageMessage(Ansi.OFF);
    }

    @Override
    public String optionListExcludingGroups(
            List<OptionSpec> options, Layout layout, Comparator<OptionSpec> order, IParamLabelRenderer labels) {
        List<OptionSpec> own = options.stream()
                .filter(option -> !option.inherited())
                .map(HelpText::marked)
                .toList();
        return super.optionListExcludingGroups(new ArrayList<>(own), layout, order, labels);
    }

    private static OptionSpec marked(OptionSpec option) {
        return option.required() && option.group() == null
                ? option.toBuilder()
                        .description("Required. " + String.join("%n", option.description()))
                        .build()
                : option;
    }

    /** Unlike picocli's, it wraps no line, so that an example can be pasted. */
    @Override
    public String footer(Object... unused) {
        return "%nExamples:%n%s%n%s%n"
                .formatted(
                        String.join("\n", commandSpec().usageMessage().footer()).indent(2),
                        commandSpec().parent() == null ? EXIT_STATUS : GLOBAL_OPTIONS);
    }
}
