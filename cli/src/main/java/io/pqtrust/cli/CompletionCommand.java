package io.pqtrust.cli;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = CompletionCommand.NAME,
        description = "Print the completion script for bash and zsh.",
        footer = "pqtrust completion")
@SuppressWarnings("NullAway.Init") // picocli sets it.
final class CompletionCommand implements Action {
    static final String NAME = "completion";

    @Spec
    CommandSpec spec;

    @Override
    public Exit run(Context context) {
        return context.output()
                .document(
                        "script",
                        AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
    }
}
