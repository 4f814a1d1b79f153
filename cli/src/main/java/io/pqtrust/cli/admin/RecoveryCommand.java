package io.pqtrust.cli.admin;

import io.pqtrust.api.ca.v1.ListRecoveriesResponse;
import io.pqtrust.api.ca.v1.Losses;
import io.pqtrust.api.ca.v1.Recovery;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Text;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "recovery",
        description =
                "Show what the CA recovered after a restore from backup, and what it lost. Exits with 1 while it is held back.",
        footer = "pqtrust recovery")
public final class RecoveryCommand implements Action {
    @Override
    public Exit run(Context context) {
        ListRecoveriesResponse found = context.client().recoveries();
        List<String> lines = new ArrayList<>();
        found.getRecoveriesList().forEach(recovery -> lines.addAll(describe(recovery)));
        if (found.getHeld()) {
            lines.add("The CA signs nothing until it has read to the end of "
                    + String.join(", ", found.getAwaitedChannelsList())
                    + ". If this lasts, check Kafka, and ledger-adapter with `pqtrust ledger check`.");
        } else {
            lines.add(
                    lines.isEmpty() ? "The CA is in service, and has never had to recover." : "The CA is in service.");
        }
        context.result(found, lines);
        return found.getHeld() ? Exit.REFUSED : Exit.SUCCESS;
    }

    private static List<String> describe(Recovery recovery) {
        Losses lost = recovery.getLosses();
        List<String> lines = new ArrayList<>(List.of(
                "Recovered at %s, from a backup of about %s:"
                        .formatted(Text.of(recovery.getFinishedAt()), Text.of(recovery.getBackupTime())),
                "  Certificates back from the ledger: %s. Statuses: %s."
                        .formatted(recovery.getCertificates(), recovery.getStatuses()),
                "  Codes cancelled, in case they were spent: %s.".formatted(recovery.getCancelledCodes()),
                "  Tokens revoked, in case they were since the backup: %s. Make new ones."
                        .formatted(recovery.getRevokedTokens()),
                "Only WAL archiving could have saved these:"));
        if (lost.getDigestCertificates() > 0) {
            lines.add(
                    "  Up to %s certificates anchored as digests. To end them, roll their issuer over and revoke its old key."
                            .formatted(lost.getDigestCertificates()));
        }
        if (lost.getStatuses() > 0) {
            lines.add("  %s revocations, holds or releases that never reached the ledger. Make them again."
                    .formatted(lost.getStatuses()));
        }
        if (lost.getIssuerKeysCount() > 0) {
            lines.add("  The private keys of the issuers %s, which signed %s certificates. Revoke those issuers."
                    .formatted(String.join(", ", lost.getIssuerKeysList()), lost.getOrphanedCertificates()));
        }
        if (lost.getAuditEntries() > 0) {
            lines.add("  At least %s entries of the audit log. Audit with --restored-at %s."
                    .formatted(lost.getAuditEntries(), Text.of(recovery.getFinishedAt())));
        }
        lines.add("  What the ledger never sees: new codes, keys in custody, and changes to profiles and issuers'"
                + " policies.");
        return lines;
    }
}
