package io.pqtrust.lab;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.lab.algorithms.Implementations;
import io.pqtrust.lab.bench.Bench;
import io.pqtrust.lab.bench.Budget;
import io.pqtrust.lab.bench.Experiment;
import io.pqtrust.lab.bench.Preset;
import io.pqtrust.lab.ledger.AlgorithmPair;
import io.pqtrust.lab.ledger.LedgerExperiment;
import io.pqtrust.lab.papers.Omissions;
import io.pqtrust.lab.primitives.Primitives;
import io.pqtrust.lab.recommend.Ranking;
import io.pqtrust.lab.recommend.Requirements;
import io.pqtrust.lab.report.ReportOptions;
import io.pqtrust.lab.result.Machine;
import io.pqtrust.lab.result.Results;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Section;
import io.pqtrust.lab.simulate.Blocks;
import io.pqtrust.lab.simulate.Model;
import io.pqtrust.lab.simulate.SimulateCommand;
import java.util.List;
import java.util.OptionalDouble;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code pqtrust lab run}: a little of every experiment, for one report. */
@Command(
        name = "run",
        description = "Run every experiment on the usual algorithms, within 3 minutes. Start here, with --html FILE.",
        footer = "pqtrust lab run --html report.html --save results.json")
final class RunCommand implements Action {
    private static final List<String> CERTIFICATES = List.of(
            "ECDSA-P256",
            "ML-DSA-44",
            "P256+Falcon-512",
            "ML-DSA-65",
            "MLDSA65-ECDSA-P384-SHA512",
            "ECDSA-P521",
            "Dilithium5",
            "Falcon-1024");
    private static final List<String> PAIRS =
            List.of("ML-DSA-44 + ML-KEM-512", "ML-DSA-65 + ML-KEM-768", "ML-DSA-87 + ML-KEM-1024");

    @Mixin
    private Budget budget = new Budget(2);

    @Mixin
    private ReportOptions reports = new ReportOptions();

    @Override
    public Exit run(Context context) {
        var bench = new Bench(context.output(), Preset.PLAIN, budget);
        return reports.record(context, "Post-quantum algorithms on this machine", Machine.here(""), collector -> {
            bench.measure(
                    Experiment.PRIMITIVES,
                    Implementations.all().stream().filter(Primitives::isUsual).toList(),
                    collector);
            Results primitives = collector.results(false);
            var ranking = new Ranking(primitives, new Requirements());
            if (!ranking.isEmpty()) {
                collector.addFirst(ranking.section());
            }
            bench.measure(
                    Experiment.PKI,
                    CERTIFICATES.stream().map(Implementations::preferred).toList(),
                    collector);
            new LedgerExperiment(LedgerExperiment.Kind.LOCAL, budget.each())
                    .run(PAIRS.stream().map(AlgorithmPair::named).toList(), context.output(), collector);
            List<Row> signatures = primitives
                    .section(Primitives.SIGNATURES.id())
                    .map(Section::preferred)
                    .orElse(List.of());
            for (Model model : Model.values()) {
                collector.add(new Blocks(model, SimulateCommand.USUAL_RUNS, SimulateCommand.USUAL_SEED)
                        .of(signatures, OptionalDouble.empty()));
            }
            collector.add(Omissions.section());
        });
    }
}
