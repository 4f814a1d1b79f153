package io.pqtrust.cli.command;

import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** The option {@code -o}, as a mixin that each command describes in its own words. */
@Command
public final class OutputOption {
    private final OptionSpec option;

    private OutputOption(boolean required, String description) {
        option = OptionSpec.builder("-o", "--out")
                .type(Path.class)
                .paramLabel("FILE")
                .required(required)
                .description(description)
                .build();
    }

    public static OutputOption required(String description) {
        return new OutputOption(true, description);
    }

    public static OutputOption optional(String description) {
        return new OutputOption(false, description);
    }

    @Spec
    void addTo(CommandSpec mixin) {
        mixin.addOption(option);
    }

    public boolean isGiven() {
        return option.getValue() != null;
    }

    /** The option must be required, or known to be given. */
    public Path path() {
        return option.getValue();
    }

    public OutputFile check(Context context) {
        return OutputFile.check(path(), context);
    }

    public Optional<OutputFile> checkIfGiven(Context context) {
        return isGiven() ? Optional.of(check(context)) : Optional.empty();
    }
}
