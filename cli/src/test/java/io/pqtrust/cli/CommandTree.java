package io.pqtrust.cli;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Picocli's model of every command, for tests in other packages. */
public final class CommandTree {
    private CommandTree() {}

    public static CommandSpec root() {
        var root = new CommandLine(Pqtrust.class);
        Commands.neededFor(List.of()).forEach(root::addSubcommand);
        return root.getCommandSpec();
    }
}
