package io.pqtrust.lab.recommend;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.lab.algorithms.Implementation;
import io.pqtrust.lab.algorithms.Implementations;
import io.pqtrust.lab.bench.Bench;
import io.pqtrust.lab.bench.Budget;
import io.pqtrust.lab.bench.Experiment;
import io.pqtrust.lab.bench.Preset;
import io.pqtrust.lab.report.ReportOptions;
import io.pqtrust.lab.report.ResultCollector;
import io.pqtrust.lab.result.Machine;
import io.pqtrust.lab.result.Results;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "recommend",
        description = {
            "Rank pairs of a signature algorithm and a KEM for your needs, and say why.",
            "The likely candidates are measured first, unless --from gives results."
        },
        footer = "pqtrust lab recommend --level 3 --users 50000 --exchanges-per-day 200000 --priority storage")
public final class RecommendCommand implements Action {
    @Mixin
    private Requirements needs = new Requirements();

    @Option(
            names = "--from",
            paramLabel = "FILE",
            description = "Rank what `lab primitives --save` or `lab run --save` measured.")
    private @Nullable Path from;

    @Mixin
    private Budget budget = new Budget(1.5);

    @Mixin
    private ReportOptions reports = new ReportOptions();

    @Override
    public Exit run(Context context) {
        needs.check();
        Optional<Results> saved = Optional.ofNullable(from).map(reports::read);
        return reports.record(
                context,
                "Which algorithms to choose",
                saved.map(Results::machine).orElseGet(() -> Machine.here("")),
                collector -> {
                    var ranking = new Ranking(saved.orElseGet(() -> measure(context, collector)), needs);
                    if (ranking.isEmpty()) {
                        throw Failure.usage(
                                "the results hold no signature algorithm and KEM that meet these needs; measure some with `pqtrust lab primitives --level "
                                        + needs.level + " --save FILE`");
                    }
                    collector.addFirst(ranking.section());
                    collector.headline("best", ranking.best().name());
                    collector.headline("advice", ranking.advice());
                });
    }

    private Results measure(Context context, ResultCollector collector) {
        // Within a family, a larger set is slower and longer, so the first that is strong enough stands for all.
        Map<String, Implementation> smallest = new LinkedHashMap<>();
        Implementations.all().stream()
                .filter(implementation -> implementation.issued().isPresent()
                        && needs.admits(implementation.subject())
                        && isLikely(implementation))
                .forEach(implementation ->
                        smallest.putIfAbsent(implementation.subject().family(), implementation));
        new Bench(context.output(), Preset.PLAIN, budget)
                .measure(Experiment.PRIMITIVES, List.copyOf(smallest.values()), collector);
        return collector.results(false);
    }

    /** Leaves out the sets whose keys or signatures take seconds to make. */
    private static boolean isLikely(Implementation implementation) {
        return !implementation.name().matches(".*RSA.*|SLH-DSA.*s|Classic-McEliece.*");
    }
}
