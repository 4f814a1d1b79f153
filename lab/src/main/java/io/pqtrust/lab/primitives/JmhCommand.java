package io.pqtrust.lab.primitives;

import static java.util.Objects.requireNonNull;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Progress;
import io.pqtrust.crypto.Engines;
import io.pqtrust.lab.algorithms.Implementation;
import io.pqtrust.lab.algorithms.Selection;
import io.pqtrust.lab.bench.Bench;
import io.pqtrust.lab.bench.Budget;
import io.pqtrust.lab.bench.Experiment;
import io.pqtrust.lab.bench.Preset;
import io.pqtrust.lab.measure.Timing;
import io.pqtrust.lab.report.ReportOptions;
import io.pqtrust.lab.result.Column;
import io.pqtrust.lab.result.Machine;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Section;
import io.pqtrust.lab.result.Subject;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Checks the lab's stopwatch against JMH's. */
@Command(
        name = "jmh",
        description = "Check that the lab's times agree with JMH's within 20%%. Exits 1 if they do not.",
        footer = "pqtrust lab jmh")
public final class JmhCommand implements Action {
    private static final double TOLERANCE = 0.2;
    private static final int ROUNDS = 3;
    private static final Set<String> USUAL = Set.of("ML-DSA-65", "ML-KEM-768", "ECDSA-P256");
    private static final Section AGREEMENT = Section.of(
            "jmh",
            "The lab beside JMH",
            List.of(
                    "The lab and JMH take turns for " + ROUNDS + " rounds, and each is shown at its fastest.",
                    "JMH has a new JVM for each operation, with %d iterations of warm-up and %d measured ones, each half the budget long."
                            .formatted(JmhFork.WARM_UPS, JmhFork.MEASURED)),
            Column.millis("lab", "lab"),
            Column.millis("jmh", "JMH"),
            Column.number("ratio", "lab / JMH"));

    @Mixin
    private Selection selection = new Selection();

    @Mixin
    private Budget budget = new Budget(2);

    @Mixin
    private ReportOptions reports = new ReportOptions();

    @Override
    public Exit run(Context context) {
        // Java is the harder case, since its times depend on the warm-up.
        List<Implementation> chosen = selection.choose(
                _ -> true,
                implementation -> USUAL.contains(implementation.name())
                        && (selection.hasEngines()
                                || implementation
                                        .subject()
                                        .engine()
                                        .equals(Engines.bouncyCastle().name())));
        var bench = new Bench(context.output(), Preset.PLAIN, budget);
        return reports.record(context, "Agreement with JMH", Machine.here(""), collector -> {
            try (Progress progress = Progress.of(context.output(), "JMH", chosen.size())) {
                for (Implementation implementation : chosen) {
                    alternate(bench, implementation).forEach(row -> collector.accept(AGREEMENT, row));
                    progress.advance(1);
                }
            }
        });
    }

    /** A shared machine's speed drifts by more than the tolerance. Other work only adds time, so the least counts. */
    private List<Row> alternate(Bench bench, Implementation implementation) {
        Map<String, Timing> lab = new TreeMap<>();
        Map<String, Double> jmh = new TreeMap<>();
        Subject subject = implementation.subject();
        for (int round = 0; round < ROUNDS; round++) {
            Row row = bench.measure(Experiment.PRIMITIVES, implementation);
            if (row.timings().isEmpty()) {
                return List.of(row);
            }
            for (Map.Entry<String, Timing> timed : row.timings().entrySet()) {
                String operation = timed.getKey();
                OptionalDouble millis = JmhFork.millis(
                        subject,
                        operation,
                        budget.each().dividedBy(2),
                        budget.limit((JmhFork.WARM_UPS + JmhFork.MEASURED) / 2.0));
                if (millis.isEmpty()) {
                    return List.of(Row.notMeasured(subject, "JMH overran its budget; allow more with --overrun"));
                }
                lab.merge(
                        operation, timed.getValue(), BinaryOperator.minBy(Comparator.comparingDouble(Timing::meanMs)));
                jmh.merge(operation, millis.getAsDouble(), Math::min);
            }
        }
        return lab.entrySet().stream()
                .map(best -> compare(subject, best.getKey(), best.getValue(), requireNonNull(jmh.get(best.getKey()))))
                .toList();
    }

    static Row compare(Subject subject, String operation, Timing timing, double jmhMillis) {
        double ratio = timing.meanMs() / jmhMillis;
        boolean agrees = Math.abs(ratio - 1) <= TOLERANCE;
        return new Row(
                subject,
                operation,
                agrees ? Row.Outcome.MEASURED : Row.Outcome.FAILED,
                agrees ? "" : "more than 20% apart; is the machine idle?",
                Map.of("lab", timing),
                Map.of("jmh", jmhMillis, "ratio", ratio));
    }
}
