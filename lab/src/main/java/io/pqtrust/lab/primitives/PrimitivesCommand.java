package io.pqtrust.lab.primitives;

import static java.util.stream.Collectors.toSet;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.lab.algorithms.Implementation;
import io.pqtrust.lab.algorithms.Implementations;
import io.pqtrust.lab.algorithms.Selection;
import io.pqtrust.lab.bench.Bench;
import io.pqtrust.lab.bench.Budget;
import io.pqtrust.lab.bench.Experiment;
import io.pqtrust.lab.bench.Preset;
import io.pqtrust.lab.papers.Omissions;
import io.pqtrust.lab.report.ReportOptions;
import io.pqtrust.lab.result.Machine;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "primitives",
        description = "Time key generation, signing and verifying, or encapsulating and decapsulating.",
        footer = "pqtrust lab primitives --algorithm ML-DSA-65,ML-KEM-768")
public final class PrimitivesCommand implements Action {
    @Mixin
    private Selection selection = new Selection();

    @Mixin
    private Budget budget = new Budget(2);

    @Option(names = "--constrained", description = "Stand in for a phone: one core, a small heap and pure Java.")
    private boolean constrained;

    @Mixin
    private ReportOptions reports = new ReportOptions();

    @Override
    public Exit run(Context context) {
        Preset preset = constrained ? Preset.CONSTRAINED : Preset.PLAIN;
        Set<String> usual = Implementations.all().stream()
                .filter(Primitives::isUsual)
                .map(Implementation::name)
                .collect(toSet());
        List<Implementation> chosen = selection.choose(
                preset::admits,
                implementation -> (constrained || selection.hasEngines())
                        ? usual.contains(implementation.name())
                        : Primitives.isUsual(implementation));
        var bench = new Bench(context.output(), preset, budget);
        return reports.record(context, "Primitives", Machine.here(preset.label()), collector -> {
            bench.measure(Experiment.PRIMITIVES, chosen, collector);
            if (selection.isUsual() || selection.isAll()) {
                collector.add(Omissions.section());
            }
        });
    }
}
