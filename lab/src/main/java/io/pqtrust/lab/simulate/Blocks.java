package io.pqtrust.lab.simulate;

import static io.pqtrust.lab.papers.PaperTables.cell;
import static io.pqtrust.lab.papers.PaperTables.number;

import io.pqtrust.cli.command.Failure;
import io.pqtrust.lab.algorithms.Implementations;
import io.pqtrust.lab.measure.Timing;
import io.pqtrust.lab.papers.Comparisons;
import io.pqtrust.lab.papers.PaperTables;
import io.pqtrust.lab.primitives.Primitives;
import io.pqtrust.lab.report.Numbers;
import io.pqtrust.lab.result.Column;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Section;
import io.pqtrust.lab.result.Subject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Predicate;

/** A model's results, as sections. */
public final class Blocks {
    static final String MEAN = "meanMs";
    static final String SD = "sdMs";

    private static final Map<String, String> MACHINES =
            Map.of("Laptop ARM", "Apple M1", "Laptop x64", "Core i7-1360P", "Desktop", "Ryzen 7 5800X");

    private final Model model;
    private final Simulation simulation;
    private final String runs;

    public Blocks(Model model, int runs, long seed) {
        this.model = model;
        this.simulation = new Simulation(model, runs, seed);
        this.runs = "%d runs from the seed %d.".formatted(runs, seed);
    }

    /** For rows of {@code lab primitives}. Without a rate, storage is for the model's usual traffic. */
    public Section of(List<Row> signatures, OptionalDouble perDay) {
        double traffic = perDay.orElse(model.usualPerDay());
        return Section.of(
                        model.text(),
                        name() + " blocks",
                        List.of(
                                runs
                                        + " Verification is for a block as full as today's. The other columns count each key and signature.",
                                "Storage is for " + Numbers.plain(traffic)
                                        + " transactions a day, whether or not the blocks could hold them."),
                        Column.millis(MEAN, "verify a block"),
                        Column.number(SD, "deviation (ms)"),
                        Column.bytes("transactionBytes", "transaction"),
                        Column.number("transactionsPerBlock", "transactions per block"),
                        Column.number("gigabytesPerYear", "GB per year"))
                .plus(signatures.stream()
                        .map(row -> row.outcome() == Row.Outcome.MEASURED ? simulate(row, traffic) : row)
                        .toList());
    }

    private Row simulate(Row row, double traffic) {
        Timing verify = row.timings().get(Primitives.VERIFY);
        Simulation.Estimate block = verify == null
                ? simulation.verify(row.value(MEAN), row.value(SD))
                : simulation.verify(verify.meanMs(), verify.sdMs());
        Map<String, Double> figures = new HashMap<>(Map.of(MEAN, block.meanMs(), SD, block.sdMs()));
        row.find(Primitives.SIGNATURE).ifPresent(signature -> {
            double key = row.value(Primitives.PUBLIC_KEY);
            double bytes = model.transactionBytes(key, signature);
            figures.put("transactionBytes", bytes);
            figures.put("transactionsPerBlock", model.perBlock(key, signature));
            figures.put("gigabytesPerYear", bytes * traffic * 365 / 1e9);
        });
        return Row.measured(row.subject(), "", Map.of(), figures);
    }

    /** Feeds the simulator Schemitt's Table V, and sets the outcome beside Table VI. */
    Section ofPaper(Predicate<Subject> wanted) {
        List<Row> rows = new ArrayList<>();
        for (Map<String, String> line : PaperTables.read("schemitt-blocks")) {
            Subject known = Implementations.preferred(cell(line, "algorithm")).subject();
            if (wanted.test(known)) {
                Simulation.Estimate block = simulation.verify(number(line, "verifyMs"), number(line, "verifySdMs"));
                double theirs = number(line, model.text());
                rows.add(Row.measured(
                        new Subject(known.name(), known.family(), known.level(), known.standing(), ""),
                        "on " + MACHINES.get(cell(line, "machine")),
                        Map.of(),
                        Map.of(
                                MEAN,
                                block.meanMs(),
                                SD,
                                block.sdMs(),
                                Comparisons.PAPER + MEAN,
                                theirs,
                                "differencePercent",
                                100 * (block.meanMs() / theirs - 1))));
            }
        }
        double worst = rows.stream()
                .mapToDouble(row -> Math.abs(row.value("differencePercent")))
                .max()
                .orElseThrow(() -> Failure.usage("the paper has no algorithm that matches those options"));
        return Section.of(
                        model.text(),
                        name() + " blocks, from Schemitt's Table V beside Table VI",
                        List.of(runs + " The largest difference is " + Numbers.plain(worst) + "%."),
                        Column.millis(MEAN, "verify a block"),
                        Column.millis(Comparisons.PAPER + MEAN, "paper"),
                        Column.number("differencePercent", "difference (%)"))
                .plus(rows);
    }

    private String name() {
        return model.name().charAt(0) + model.text().substring(1);
    }
}
