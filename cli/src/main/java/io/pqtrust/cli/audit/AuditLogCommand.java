package io.pqtrust.cli.audit;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.access.v1.AuditEntry;
import io.pqtrust.api.access.v1.ListAuditEntriesRequest;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.ServiceOption;
import io.pqtrust.cli.command.Table;
import io.pqtrust.client.Service;
import io.pqtrust.client.audit.AuditLog;
import io.pqtrust.client.ledger.Ledger;
import io.pqtrust.pki.audit.AuditVerdict;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.StreamSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "log",
        description = "Show the audit log, oldest first.",
        subcommands = AuditLogCommand.Verify.class,
        footer = "pqtrust audit log --actor desk-7 --since 2027-01-31T00:00:00Z")
final class AuditLogCommand implements Action {
    @Option(names = "--actor", paramLabel = "NAME", description = "Only this actor's entries.")
    private String actor = "";

    @Option(names = "--action", paramLabel = "RPC", description = "Only this action, such as IssueCertificate.")
    private String action = "";

    @Option(names = "--refused", description = "Only refusals.")
    private boolean refused;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "Only from this time on, such as 2027-01-31 or 2027-01-31T09:00:00Z.")
    private Instant since = Instant.EPOCH;

    @Option(names = "--after", paramLabel = "N", description = "Only entries after entry N.")
    private long after;

    @Option(names = "--limit", paramLabel = "N", description = "At most N entries (default 1000).")
    private int limit = 1000;

    @Mixin
    private ServiceOption which = new ServiceOption();

    @Override
    public Exit run(Context context) {
        if (limit < 1 || after < 0) {
            throw Failure.usage("--limit must be at least 1, and --after at least 0");
        }
        ListAuditEntriesRequest filter = ListAuditEntriesRequest.newBuilder()
                .setActor(actor)
                .setAction(action)
                .setRefused(refused)
                .setSince(Timestamps.of(since))
                .setAfter(after)
                .build();
        List<AuditEntry> found = StreamSupport.stream(
                        context.client().auditLog(which.service).entries(filter).spliterator(), false)
                .limit(limit + 1L)
                .toList();
        boolean more = found.size() > limit;
        List<AuditEntry> shown = more ? found.subList(0, limit) : found;
        var table = new Table<>(shown)
                .column("ENTRY", AuditEntry::getSequence)
                .column("TIME", AuditEntry::getTime)
                .column("ACTOR", AuditEntry::getActor)
                .column("ROLE", AuditEntry::getRole)
                .column("ACTION", AuditEntry::getAction)
                .column("OUTCOME", AuditEntry::getOutcome)
                .column("DETAIL", AuditEntry::getDetail);
        context.result(Fields.of("entries", shown).and("more", more), table);
        if (more) {
            context.note("There are more; go on with --after " + shown.getLast().getSequence() + ".");
        }
        return Exit.SUCCESS;
    }

    @Command(
            name = "verify",
            description = "Check every entry's hash, and the CA's log against its heads on the ledger.",
            footer = "pqtrust audit log verify")
    static final class Verify implements Action {
        @Option(names = "--no-ledger", description = "Check only the chain. A log rewritten to its end then passes.")
        private boolean noLedger;

        @Mixin
        private final LedgerAuditOptions ledger = new LedgerAuditOptions();

        @Mixin
        private ServiceOption which = new ServiceOption();

        @Override
        public Exit run(Context context) {
            AuditLog.Report report = check(context);
            AuditVerdict verdict = report.verdict();
            if (report.foreignHeads() > 0) {
                context.warn(
                        report.foreignHeads()
                                + " of the organisation's heads have a signer that this CA does not know; unless it runs another CA, that issuer was erased");
            }
            if (verdict.isValid() && noLedger) {
                context.warn("only the chain was checked, so a rewrite of all of it would not show");
            }
            context.result(
                    Fields.of("valid", verdict.isValid())
                            .and("reason", verdict.fault())
                            .and("entries", verdict.end().sequence())
                            .and("hash", verdict.end().hash())
                            .and("anchored", verdict.anchored())
                            .and("foreignHeads", report.foreignHeads()),
                    verdict.fault()
                            .map(fault -> "invalid: " + fault)
                            .orElse("valid: " + verdict.end().sequence() + " entries, of which the ledger vouches for "
                                    + verdict.anchored()));
            return verdict.isValid() ? Exit.SUCCESS : Exit.REFUSED;
        }

        private AuditLog.Report check(Context context) {
            AuditLog log = context.client().auditLog(which.service);
            if (which.service == Service.CA && !noLedger) {
                return log.verify(ledger.read(context, Ledger::auditHeads), ledger.restoredAt);
            }
            AuditVerdict chain = log.verifyChain();
            if (noLedger || !chain.isValid()) {
                return new AuditLog.Report(chain, 0);
            }
            String fault = "no head on the ledger vouches for the log of " + which.service
                    + ", which is not anchored; --no-ledger checks its chain alone";
            return new AuditLog.Report(new AuditVerdict(chain.end(), 0, Optional.of(fault)), 0);
        }
    }
}
