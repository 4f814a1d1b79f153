package io.pqtrust.lab.report;

import static java.util.Objects.requireNonNullElse;

import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.Output;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.lab.papers.Comparisons;
import io.pqtrust.lab.result.Machine;
import io.pqtrust.lab.result.ResultJson;
import io.pqtrust.lab.result.Results;
import io.pqtrust.lab.result.Row;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where results go, and the way from an experiment to its reports. */
public final class ReportOptions {
    private static final int LONGEST_TITLE = 200;

    @Option(names = "--title", paramLabel = "TEXT", description = "Names the run in every report.")
    @Nullable
    String title;

    @Option(names = "--details", description = "Also print percentiles, CPU time, allocation and energy.")
    boolean details;

    @Option(
            names = "--save",
            paramLabel = "FILE",
            description = "Write the results as JSON, for `lab report` and --from.")
    @Nullable
    Path save;

    @Option(names = "--csv", paramLabel = "FILE", description = "Write the results as CSV.")
    @Nullable
    Path csv;

    @Option(names = "--html", paramLabel = "FILE", description = "Write a self-contained report with charts.")
    @Nullable
    Path html;

    @Option(names = "--chart", paramLabel = "FILE", description = "Write the plot of size against time as SVG.")
    @Nullable
    Path chart;

    /** Whatever is worked out from results that were cut short is partial too. */
    private boolean readPartial;

    private record Target(OutputFile file, Function<Results, String> format) {}

    /** Runs the experiment and reports what it records, or after Ctrl-C what it has recorded by then. */
    public Exit record(Context context, String usualTitle, Machine machine, Consumer<ResultCollector> experiment) {
        List<Target> targets = targets(context);
        var collector = new ResultCollector(usualTitle, machine);
        var report = new Object() {
            private @Nullable Exit exit;

            synchronized Exit once(boolean partial) {
                if (exit == null) {
                    exit = Exit.REFUSED;
                    Results ours = collector.results(partial || readPartial);
                    Results all = ours.with(
                            ours.title(),
                            Stream.concat(ours.sections().stream(), Comparisons.of(ours).stream())
                                    .toList());
                    exit = publish(context.output(), targets, all, collector.headline());
                }
                return exit;
            }
        };
        var onSignal = new Thread(
                () -> {
                    // Moves past the progress bar.
                    context.note("");
                    report.once(true);
                },
                "keep-results");
        Runtime.getRuntime().addShutdownHook(onSignal);
        try {
            experiment.accept(collector);
            return report.once(false);
        } catch (CancellationException interrupted) {
            report.once(true);
            return Exit.REFUSED;
        } catch (RuntimeException e) {
            // The files still get what was measured, and standard output is left to the error.
            Results kept = collector.results(true);
            if (!kept.sections().isEmpty() && onSignal.getState() == Thread.State.NEW) {
                write(targets, kept);
            }
            throw e;
        } finally {
            try {
                Runtime.getRuntime().removeShutdownHook(onSignal);
            } catch (IllegalStateException alreadyExiting) {
                // The hook reports, unless that has been done.
            }
        }
    }

    /** Reads earlier results, which no report may then replace. */
    public Results read(Path file) {
        if (files().stream().anyMatch(target -> isSame(file, target))) {
            throw Failure.usage(file + " holds the results that are being read; write to another file");
        }
        Results read = ResultJson.read(file);
        readPartial |= read.partial();
        return read;
    }

    Exit publish(Context context, Results results) {
        return publish(context.output(), targets(context), results, Map.of());
    }

    private Exit publish(Output output, List<Target> targets, Results untitled, Map<String, Object> headline) {
        Results results = untitled.with(requireNonNullElse(title, untitled.title()), untitled.sections());
        Fields json = ResultJson.fields(results);
        headline.forEach(json::and);
        output.result(json, TextReport.lines(results, details));
        write(targets, results);
        targets.forEach(target -> output.note("Wrote " + target.file()));
        boolean failed = results.sections().stream()
                .flatMap(section -> section.rows().stream())
                .anyMatch(row -> row.outcome() == Row.Outcome.FAILED);
        return failed ? Exit.REFUSED : Exit.SUCCESS;
    }

    private static void write(List<Target> targets, Results results) {
        targets.forEach(target -> target.file().writePublic(target.format().apply(results)));
    }

    /** Tries each file before anything is measured. */
    private List<Target> targets(Context context) {
        if (title != null && title.length() > LONGEST_TITLE) {
            throw Failure.usage("--title may have " + LONGEST_TITLE + " characters");
        }
        List<Path> files = files();
        for (int i = 0; i < files.size(); i++) {
            for (Path earlier : files.subList(0, i)) {
                if (isSame(earlier, files.get(i))) {
                    throw Failure.usage(earlier + " is named for two reports; give each its own file");
                }
            }
        }
        List<Target> targets = new ArrayList<>();
        BiConsumer<@Nullable Path, Function<Results, String>> add = (file, format) -> {
            if (file != null) {
                targets.add(new Target(OutputFile.checkRevisable(file, context, EarlierReports::is), format));
            }
        };
        add.accept(save, results -> ResultJson.write(results) + "\n");
        add.accept(csv, CsvReport::of);
        add.accept(html, HtmlReport::of);
        add.accept(chart, ScatterChart::of);
        return targets;
    }

    private List<Path> files() {
        return Stream.of(save, csv, html, chart).filter(Objects::nonNull).toList();
    }

    private static boolean isSame(Path one, Path other) {
        return one.toAbsolutePath().normalize().equals(other.toAbsolutePath().normalize())
                || (Files.exists(one) && InputFile.isSame(one, other));
    }
}
