package io.pqtrust.lab.ledger;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.lab.algorithms.Implementations;
import io.pqtrust.lab.algorithms.Selection;
import io.pqtrust.lab.bench.Budget;
import io.pqtrust.lab.report.ReportOptions;
import io.pqtrust.lab.result.Machine;
import io.pqtrust.lab.result.Subject;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "ledger",
        description = {
            "Time each operation for pairs of a signature algorithm and a KEM, on a temporary ledger.",
            "The usual pairs are Xu's at levels 1 and 2, and the budget is for each pair."
        },
        footer = "pqtrust lab ledger --algorithm ML-DSA-44,ML-KEM-512 --budget 6")
public final class LedgerCommand implements Action {
    @Option(
            names = "--ledger",
            paramLabel = "local|fabric",
            description = "The local single-node ledger (default), or a Fabric network.")
    private LedgerExperiment.Kind ledger = LedgerExperiment.Kind.LOCAL;

    @Option(
            names = "--budget",
            paramLabel = "SECONDS",
            description = "The time for each pair, warm-up included (default ${DEFAULT-VALUE}).")
    private double budget = 3;

    @Mixin
    private Selection selection = new Selection();

    @Mixin
    private ReportOptions reports = new ReportOptions();

    @Override
    public Exit run(Context context) {
        if (selection.hasEngines()) {
            throw Failure.usage("the contracts choose their own engine; set PQTRUST_ENGINE in place of --engine");
        }
        List<AlgorithmPair> pairs = selection.isUsual()
                ? AlgorithmPair.ofPaper().stream()
                        .filter(pair -> selection.hasLevels()
                                ? selection.hasLevel(pair.signature().subject())
                                : Subject.band(pair.signature().subject().level()) == 1)
                        .toList()
                : AlgorithmPair.among(Implementations.preferred(selection.choose(
                        implementation ->
                                !selection.isAll() || implementation.issued().isPresent(),
                        _ -> true)));
        var experiment = new LedgerExperiment(ledger, Budget.duration("--budget", budget));
        return reports.record(
                context,
                "Ledger operations",
                Machine.here(""),
                collector -> experiment.run(pairs, context.output(), collector));
    }
}
