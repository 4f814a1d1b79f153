package io.pqtrust.cli;

import io.pqtrust.api.ledger.v1.LedgerSummary;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "ledger", description = "Ask about the ledger.", subcommands = LedgerCommands.Status.class)
final class LedgerCommands {
    @Command(name = "status", description = "Show which ledger this is, and how far it has been read.")
    static final class Status implements Action {
        @Override
        public Exit run(Context context) {
            LedgerSummary ledger = context.client().ledger().status();
            List<String> lines = new ArrayList<>(
                    List.of("Anchoring in " + Text.of(ledger.getKind()) + ", as " + ledger.getOrganisation()));
            lines.addAll(Text.table(
                    List.of("CHANNEL", "BLOCKS", "RECORDS", "PENDING"),
                    ledger.getChannelsList().stream()
                            .map(channel -> List.of(
                                    channel.getName(),
                                    Long.toString(channel.getHeight()),
                                    Long.toString(channel.getRecords()),
                                    Long.toString(channel.getPending())))
                            .toList()));
            context.output().result(ledger, lines);
            return Exit.SUCCESS;
        }
    }
}
