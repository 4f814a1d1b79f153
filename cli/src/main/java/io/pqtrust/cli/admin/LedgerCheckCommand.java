package io.pqtrust.cli.admin;

import io.pqtrust.api.ledger.v1.LedgerCheck;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Table;
import picocli.CommandLine.Command;

@Command(
        name = "check",
        description = "Try each peer, channel and chaincode, and say what is wrong. Nothing is written.",
        footer = "pqtrust ledger check")
final class LedgerCheckCommand implements Action {
    @Override
    public Exit run(Context context) {
        LedgerCheck check = context.client().ledger().check();
        var table = new Table<>(check.getFindingsList())
                .column("CHANNEL", finding -> finding.getChannel())
                .column("TRIED", finding -> finding.getSubject())
                .column("RESULT", finding -> finding.getOk() ? "ok" : "FAILED")
                .column("DETAIL", finding -> finding.getDetail());
        context.result(check, table);
        return check.getOk() ? Exit.SUCCESS : Exit.REFUSED;
    }
}
