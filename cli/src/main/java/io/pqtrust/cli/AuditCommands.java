package io.pqtrust.cli;

import io.pqtrust.client.AuditListener;
import io.pqtrust.client.AuditReport;
import io.pqtrust.client.Auditor;
import io.pqtrust.client.Discrepancy;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "audit",
        description = "Compare the CA's database with the ledger, and check both hash chains.",
        subcommands = AuditLogCommand.class)
final class AuditCommands implements Action {
    @Mixin
    final ContractOptions.OnChannel where = new ContractOptions.OnChannel();

    @Mixin
    final LedgerReading ledger = new LedgerReading();

    @Override
    public Exit run(Context context) {
        AuditReport report = audit(context);
        context.output()
                .result(
                        Fields.of("valid", report.isClean())
                                .and("channel", report.channel())
                                .and("blocks", report.blocks())
                                .and("certificates", report.certificates())
                                .and("statuses", report.statuses())
                                .and("logEntries", report.logEntries())
                                .and("pending", report.pending())
                                .and("rejected", report.rejected())
                                .and(
                                        "unlistedRoots",
                                        report.unlistedRoots().stream()
                                                .map(root -> Fields.of("root", root.root())
                                                        .and("records", root.records())
                                                        .and("addedBy", root.addedBy())
                                                        .and("logEntry", root.logEntry()))
                                                .toList())
                                .and("discrepancyCount", report.discrepancyCount())
                                .and(
                                        "discrepancies",
                                        report.discrepancies().stream()
                                                .map(found -> Fields.of("kind", found.kind())
                                                        .and("subject", found.subject())
                                                        .and("detail", found.detail()))
                                                .toList()),
                        "Checked %s certificates, %s statuses and %s log entries against %s blocks of %s; %s records are on their way."
                                .formatted(
                                        report.certificates(),
                                        report.statuses(),
                                        report.logEntries(),
                                        report.blocks(),
                                        report.channel(),
                                        report.pending()),
                        "Roots that wait for the trust list: "
                                + (report.unlistedRoots().isEmpty()
                                        ? "none"
                                        : report.unlistedRoots().stream()
                                                .map(AuditReport.UnlistedRoot::root)
                                                .collect(Collectors.joining("; "))),
                        "Discrepancies: " + (report.isClean() ? "none" : report.discrepancyCount()));
        return report.isClean() ? Exit.SUCCESS : Exit.REFUSED;
    }

    private AuditReport audit(Context context) {
        Auditor auditor = context.client().auditor().onChannel(where.channel).restoredAt(ledger.restoredAt);
        try (var terminal = new Terminal(context.output())) {
            return ledger.read(context, adapter -> auditor.through(adapter).run(terminal));
        }
    }

    /** Draws a bar for each stage, and takes it away before a line is printed. */
    private static final class Terminal implements AuditListener, AutoCloseable {
        private final Output output;
        private Progress bar;

        Terminal(Output output) {
            this.output = output;
            this.bar = Progress.of(output, "Issuers", 0);
        }

        @Override
        public void stage(String name, long total) {
            bar = Progress.of(output, name, total);
        }

        @Override
        public void advance(long amount) {
            bar.advance(amount);
        }

        @Override
        public void found(Discrepancy discrepancy) {
            bar.close();
            output.narrate(discrepancy.toString());
        }

        @Override
        public void remark(String remark) {
            bar.close();
            output.warn(remark);
        }

        @Override
        public void close() {
            bar.close();
        }
    }
}
