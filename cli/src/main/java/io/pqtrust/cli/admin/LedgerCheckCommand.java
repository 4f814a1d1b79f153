package io.pqtrust.cli.admin;

import io.pqtrust.api.ledger.v1.LedgerCheck;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Text;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "check",
        description = "Try each peer, channel and chaincode, and say what is wrong. Nothing is written.",
        footer = "pqtrust ledger check")
final class LedgerCheckCommand implements Action {
    @Override
    public Exit run(Context context) {
        LedgerCheck check = context.client().ledger().check();
        context.output()
                .result(
                        check,
                        Text.table(
                                List.of("CHANNEL", "TRIED", "RESULT", "DETAIL"),
                                check.getFindingsList().stream()
                                        .map(finding -> List.of(
                                                finding.getChannel(),
                                                finding.getSubject(),
                                                finding.getOk() ? "ok" : "FAILED",
                                                finding.getDetail()))
                                        .toList()));
        return check.getOk() ? Exit.SUCCESS : Exit.REFUSED;
    }
}
