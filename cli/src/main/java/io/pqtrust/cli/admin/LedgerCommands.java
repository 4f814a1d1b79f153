package io.pqtrust.cli.admin;

import io.pqtrust.api.ledger.v1.ChannelSummary;
import io.pqtrust.api.ledger.v1.LedgerSummary;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Table;
import io.pqtrust.cli.command.Text;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "ledger",
        description = "Ask about the ledger, and set it up.",
        subcommands = {
            LedgerCommands.Status.class,
            LedgerCheckCommand.class,
            LedgerCommands.Copy.class,
            LedgerPackageCommand.class
        },
        footer = "pqtrust ledger status")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class LedgerCommands {
    @Command(
            name = "status",
            description = "Show which ledger this is, and how far it has been read.",
            footer = "pqtrust ledger status")
    static final class Status implements Action {
        @Override
        public Exit run(Context context) {
            return print(context, context.client().ledger().status());
        }
    }

    @Command(
            name = "copy",
            description = "Start to copy what your CA has anchored on one channel to another.",
            footer = "pqtrust ledger copy --from banks --to insurers")
    static final class Copy implements Action {
        @Option(names = "--from", required = true, paramLabel = "CHANNEL", description = "Holds the records.")
        private String from;

        @Option(names = "--to", required = true, paramLabel = "CHANNEL", description = "Its members see them for good.")
        private String to;

        @Override
        public Exit run(Context context) {
            return print(context, context.client().ledger().copy(from, to));
        }
    }

    private static Exit print(Context context, LedgerSummary ledger) {
        List<String> lines = new ArrayList<>(
                List.of("Anchoring in " + Text.of(ledger.getKind()) + ", as " + ledger.getOrganisation()));
        new Table<>(ledger.getChannelsList())
                .column("CHANNEL", ChannelSummary::getName)
                .column("BLOCKS", ChannelSummary::getHeight)
                .column("RECORDS", ChannelSummary::getRecords)
                .column("PENDING", ChannelSummary::getPending)
                .column("STATE", LedgerCommands::state)
                .forEach(lines::add);
        return context.result(ledger, lines);
    }

    private static String state(ChannelSummary channel) {
        if (channel.getProblemsCount() > 0) {
            return String.join("; ", channel.getProblemsList());
        }
        return channel.getCopying() ? "copying" : "up";
    }
}
