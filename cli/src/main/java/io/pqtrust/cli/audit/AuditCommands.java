package io.pqtrust.cli.audit;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ledger.v1.ChannelSummary;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.Output;
import io.pqtrust.cli.command.Progress;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.audit.AuditListener;
import io.pqtrust.client.audit.AuditReport;
import io.pqtrust.client.audit.Auditor;
import io.pqtrust.client.audit.Discrepancy;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "audit",
        description = "Compare the CA's database with the ledger, and check both hash chains.",
        subcommands = AuditLogCommand.class,
        footer = {"pqtrust audit", "pqtrust audit log --refused"})
public final class AuditCommands implements Action {
    @Option(
            names = "--channel",
            paramLabel = "NAME",
            description = "Only this channel (default: all that the CA anchors to).")
    private String channel = "";

    @Mixin
    private final LedgerAuditOptions ledger = new LedgerAuditOptions();

    @Override
    public Exit run(Context context) {
        List<AuditReport> reports = channel.isEmpty() ? auditAll(context) : List.of(audit(channel, context));
        AuditReport report =
                reports.stream().filter(one -> !one.isClean()).findFirst().orElse(reports.getFirst());
        reports.stream()
                .filter(other -> !other.equals(report))
                .forEach(
                        other -> context.note("Discrepancies on " + other.channel() + ": " + other.discrepancyCount()));
        String roots = report.unlistedRoots().stream()
                .map(AuditReport.UnlistedRoot::root)
                .collect(Collectors.joining("; "));
        context.result(
                fields(report, reports),
                "Checked %s certificates, %s statuses and %s log entries against %s blocks of %s; %s records are on their way."
                        .formatted(
                                report.certificates(),
                                report.statuses(),
                                report.logEntries(),
                                report.blocks(),
                                report.channel(),
                                report.pending()),
                "Roots that wait for the trust list: " + (roots.isEmpty() ? "none" : roots),
                "Discrepancies: " + (report.isClean() ? "none" : report.discrepancyCount()));
        return report.isClean() ? Exit.SUCCESS : Exit.REFUSED;
    }

    private static Fields fields(AuditReport report, List<AuditReport> all) {
        return Fields.of("valid", report.isClean())
                .and("channel", report.channel())
                .and(
                        "channels",
                        all,
                        one -> Fields.of("channel", one.channel()).and("discrepancyCount", one.discrepancyCount()))
                .and("blocks", report.blocks())
                .and("certificates", report.certificates())
                .and("statuses", report.statuses())
                .and("logEntries", report.logEntries())
                .and("pending", report.pending())
                .and("rejected", report.rejected())
                .and(
                        "unlistedRoots",
                        report.unlistedRoots(),
                        root -> Fields.of("root", root.root())
                                .and("records", root.records())
                                .and("addedBy", root.addedBy())
                                .and("logEntry", root.logEntry()))
                .and("discrepancyCount", report.discrepancyCount())
                .and(
                        "discrepancies",
                        report.discrepancies(),
                        found -> Fields.of("kind", found.kind())
                                .and("subject", found.subject())
                                .and("detail", found.detail()));
    }

    private List<AuditReport> auditAll(Context context) {
        List<AuditReport> reports = new ArrayList<>();
        List<ChannelSummary> channels =
                ledger.read(context, adapter -> adapter.status().getChannelsList());
        for (ChannelSummary served : channels) {
            try {
                reports.add(audit(served.getName(), context));
            } catch (RefusedException e) {
                // The adapter may serve a channel to which this CA does not anchor.
                if (!e.is(ProblemCode.INVALID_REQUEST)) {
                    throw e;
                }
                context.note(String.valueOf(e.getMessage()));
            }
        }
        return reports.isEmpty() ? List.of(audit("", context)) : reports;
    }

    private AuditReport audit(String name, Context context) {
        Auditor auditor = context.client().auditor().onChannel(name).restoredAt(ledger.restoredAt);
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
