package io.pqtrust.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.cli.Pqtrust;
import io.pqtrust.lab.Lab;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Every command with its options and arguments, as the parser has them. */
final class CommandListing {
    private CommandListing() {}

    static Listing today() {
        // Running attaches the lab's commands to the whole parser, which nothing else hands out.
        var lab = new CommandLine(new Lab());
        var nowhere = new PrintWriter(Writer.nullWriter());
        assertThat(Pqtrust.runWithLab(lab, List.of("--help"), Map.of(), nowhere, nowhere))
                .isZero();
        return of(lab.getParent().getCommandSpec());
    }

    static Listing of(CommandSpec root) {
        var listing = new Listing();
        add(root, listing);
        return listing;
    }

    private static void add(CommandSpec command, Listing listing) {
        String name = command.qualifiedName();
        listing.offer(name);
        command.args().stream()
                .filter(argument -> !argument.inherited())
                .forEach(argument -> add(name, argument, listing));
        for (ArgGroupSpec group : command.argGroups()) {
            if (group.multiplicity().min() > 0) {
                listing.demand(
                        name,
                        "one of a group with " + label(group.args().iterator().next()));
            }
        }
        command.subcommands().values().forEach(child -> add(child.getCommandSpec(), listing));
    }

    private static void add(String command, ArgSpec argument, Listing listing) {
        String name = command + " " + label(argument);
        listing.offer(name + (argument.arity().max() == 0 ? "" : " VALUE"));
        if (argument instanceof OptionSpec option) {
            Stream.of(option.names())
                    .filter(other -> !other.equals(option.longestName()))
                    .forEach(other -> listing.offer(name + " is also " + other));
            if (option.arity().min() == 0 && option.arity().max() > 0) {
                listing.offer(name);
            }
            if (option.scopeType() == CommandLine.ScopeType.INHERIT) {
                listing.offer(name + " goes with every command");
            }
        }
        if (argument.isMultiValue()) {
            listing.offer(name + " repeats");
        }
        if (!argument.splitRegex().isEmpty()) {
            listing.offer(name + " splits at " + argument.splitRegex());
        }
        if (argument.auxiliaryTypes()[0].isEnum()) {
            for (Object choice : argument.auxiliaryTypes()[0].getEnumConstants()) {
                listing.offer(name + " takes " + ((Enum<?>) choice).name());
            }
        }
        if (argument.required() && argument.group() == null) {
            listing.demand(command, label(argument));
        }
    }

    private static String label(ArgSpec argument) {
        return argument instanceof OptionSpec option
                ? option.longestName()
                : "#" + ((PositionalParamSpec) argument).index().min();
    }
}
