package io.pqtrust.lab.report;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        description = "Make reports again from saved results, without measuring.",
        footer = "pqtrust lab report results.json --html report.html")
public final class ReportCommand implements Action {
    @Parameters(paramLabel = "FILE", description = "What --save wrote.")
    private Path file = Path.of("");

    @Mixin
    private ReportOptions reports = new ReportOptions();

    @Override
    public Exit run(Context context) {
        return reports.publish(context, reports.read(file));
    }
}
