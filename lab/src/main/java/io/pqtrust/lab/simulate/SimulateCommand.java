package io.pqtrust.lab.simulate;

import static java.util.Objects.requireNonNullElse;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.lab.algorithms.Implementation;
import io.pqtrust.lab.algorithms.Implementations;
import io.pqtrust.lab.algorithms.Selection;
import io.pqtrust.lab.bench.Bench;
import io.pqtrust.lab.bench.Budget;
import io.pqtrust.lab.bench.Experiment;
import io.pqtrust.lab.bench.Preset;
import io.pqtrust.lab.primitives.Primitives;
import io.pqtrust.lab.report.ReportOptions;
import io.pqtrust.lab.report.ResultCollector;
import io.pqtrust.lab.result.Machine;
import io.pqtrust.lab.result.Maturity;
import io.pqtrust.lab.result.Results;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Section;
import io.pqtrust.lab.result.Subject;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "simulate",
        description = {
            "Simulate the verification of blocks, and reckon their capacity and storage.",
            "The usual signatures are measured first, unless --verify-ms, --from or --paper gives the times."
        },
        footer = "pqtrust lab simulate --from results.json --per-day 1000000")
public final class SimulateCommand implements Action {
    public static final int USUAL_RUNS = 1000;
    public static final long USUAL_SEED = 1;

    private static final int MOST_RUNS = 100_000;
    private static final double MOST_MILLIS = 1e6;

    @Option(
            names = "--model",
            split = ",",
            paramLabel = "NAME",
            description = "bitcoin, ethereum or fabric (default all three).")
    private List<Model> models = List.of();

    @Option(names = "--verify-ms", paramLabel = "M", description = "The mean time to verify one signature.")
    private @Nullable Double verifyMs;

    @Option(names = "--verify-sd-ms", paramLabel = "S", description = "Its standard deviation (default 0).")
    private @Nullable Double verifySdMs;

    @Option(names = "--key-bytes", paramLabel = "N", description = "With --verify-ms, the size of a public key.")
    private @Nullable Integer keyBytes;

    @Option(names = "--signature-bytes", paramLabel = "N", description = "With --verify-ms, the size of a signature.")
    private @Nullable Integer signatureBytes;

    @Option(names = "--from", paramLabel = "FILE", description = "Take times and sizes from saved results.")
    private @Nullable Path from;

    @Option(names = "--paper", description = "Take times from Schemitt's Table V, and compare with Table VI.")
    private boolean paper;

    @Option(names = "--runs", paramLabel = "N", description = "How many runs (default ${DEFAULT-VALUE}).")
    private int runs = USUAL_RUNS;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "The same seed gives the same result (default ${DEFAULT-VALUE}).")
    private long seed = USUAL_SEED;

    @Option(
            names = "--per-day",
            paramLabel = "N",
            description = "Transactions a day, for storage (default: today's, and 10 a second on Fabric).")
    private @Nullable Long perDay;

    @Mixin
    private Selection selection = new Selection();

    @Mixin
    private Budget budget = new Budget(1);

    @Mixin
    private ReportOptions reports = new ReportOptions();

    @Override
    public Exit run(Context context) {
        check();
        List<Model> chosen = (models.isEmpty()
                        ? Stream.of(Model.values()).filter(model -> !paper || model != Model.FABRIC)
                        : models.stream().distinct())
                .toList();
        Optional<Results> saved = Optional.ofNullable(from).map(reports::read);
        OptionalDouble traffic = perDay == null ? OptionalDouble.empty() : OptionalDouble.of(perDay.doubleValue());
        return reports.record(
                context,
                "Block simulation",
                saved.map(Results::machine).orElseGet(() -> Machine.here("")),
                collector -> {
                    List<Row> inputs = paper
                            ? List.of()
                            : saved.map(this::signatures)
                                    .orElseGet(() ->
                                            verifyMs == null ? measure(context, collector) : List.of(given(verifyMs)));
                    for (Model model : chosen) {
                        var blocks = new Blocks(model, runs, seed);
                        Section section = paper ? blocks.ofPaper(selection.wanted()) : blocks.of(inputs, traffic);
                        collector.add(section);
                        if (model == chosen.getFirst()) {
                            section.measured().stream().findFirst().ifPresent(row -> headline(collector, model, row));
                        }
                    }
                });
    }

    private static void headline(ResultCollector collector, Model model, Row row) {
        collector.headline("model", model.text());
        collector.headline("algorithm", row.subject().name());
        collector.headline("standing", row.subject().standing().text());
        row.figures().forEach(collector::headline);
    }

    private List<Row> measure(Context context, ResultCollector collector) {
        List<Implementation> chosen = Implementations.preferred(selection.choose(
                implementation -> implementation.kind() == Algorithm.Kind.SIGNATURE, Primitives::isUsual));
        return new Bench(context.output(), Preset.PLAIN, budget).measure(Experiment.PRIMITIVES, chosen, collector);
    }

    private List<Row> signatures(Results results) {
        Predicate<Subject> wanted = selection.wanted();
        List<Row> rows = results.section(Primitives.SIGNATURES.id()).stream()
                .flatMap(section -> section.measured().stream())
                .filter(row -> wanted.test(row.subject()))
                .toList();
        if (rows.isEmpty()) {
            throw Failure.usage(
                    from + " holds no matching signature algorithm; make it with `pqtrust lab primitives --save FILE`");
        }
        return rows;
    }

    private Row given(double mean) {
        Map<String, Number> figures =
                new HashMap<>(Map.of(Blocks.MEAN, mean, Blocks.SD, requireNonNullElse(verifySdMs, 0.0)));
        if (keyBytes != null && signatureBytes != null) {
            figures.putAll(Map.of(Primitives.PUBLIC_KEY, keyBytes, Primitives.SIGNATURE, signatureBytes));
        }
        return Row.measured(new Subject("as given", "", 0, Maturity.LAB_ONLY, ""), "", Map.of(), figures);
    }

    private void check() {
        require(runs >= 1 && runs <= MOST_RUNS, "--runs must be from 1 to " + MOST_RUNS);
        require(
                Stream.of(verifyMs != null, from != null, paper)
                                .filter(given -> given)
                                .count()
                        <= 1,
                "give only one of --verify-ms, --from and --paper");
        require(
                verifyMs == null || (verifyMs > 0 && verifyMs <= MOST_MILLIS),
                "--verify-ms must be above 0, and at most 1000000");
        require(
                verifySdMs == null || (verifySdMs >= 0 && verifySdMs <= MOST_MILLIS),
                "--verify-sd-ms must be from 0 to 1000000");
        require(
                verifyMs != null || (verifySdMs == null && keyBytes == null && signatureBytes == null),
                "--verify-sd-ms, --key-bytes and --signature-bytes need --verify-ms");
        require(verifyMs == null || selection.isUsual(), "--verify-ms takes the place of an algorithm, so name none");
        require((keyBytes == null) == (signatureBytes == null), "--key-bytes and --signature-bytes go together");
        require(
                (keyBytes == null || keyBytes >= 0) && (signatureBytes == null || signatureBytes >= 0),
                "a size cannot be negative");
        require(perDay == null || perDay >= 0, "--per-day cannot be negative");
        require(!paper || !models.contains(Model.FABRIC), "the paper does not simulate Fabric");
    }

    private static void require(boolean met, String message) {
        if (!met) {
            throw Failure.usage(message);
        }
    }
}
