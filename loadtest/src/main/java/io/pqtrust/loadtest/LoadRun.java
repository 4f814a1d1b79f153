package io.pqtrust.loadtest;

import io.pqtrust.devstack.RunningStack;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One driver's run, from preparing its visits to writing its table. */
record LoadRun(
        Driver driver,
        Workload workload,
        Population population,
        Optional<RunningStack> soaked,
        Path results,
        Consumer<String> progress) {

    /** Returns whether every answer was right, and no heap grew. */
    boolean run(PrintStream out) throws IOException {
        Workload.Prepared visits = workload.prepare(population, progress);
        var warmUp = new StepStatistics();
        if (!visits.warmUp().isEmpty()) {
            progress.accept("Warming up for " + workload.warmUp().toSeconds() + " s");
            OpenLoopScheduler.run(visits.warmUp(), workload.warmUp(), warmUp);
        }
        String title = visits.measured().size() + " visits in "
                + workload.length().toSeconds() + " s over " + driver.protocol();
        progress.accept("Making " + title);
        var statistics = new StepStatistics();
        var heaps = soaked.map(stack -> HeapMonitor.start(stack, workload.length()));
        Optional<Path> html = driver.run(visits.measured(), workload.length(), statistics, results);
        progress.accept("Making the checks that are too slow to make under load");
        warmUp.checkDeferred();
        statistics.checkDeferred();

        Table table =
                LatencyTable.of(statistics.rows(), Collections.max(List.of(workload.length(), statistics.span())));
        var report = new StringBuilder(title).append("\n\n").append(table.text());
        heaps.ifPresent(watch -> report.append(judge(watch, statistics)));
        List<String> problems = Stream.concat(
                        warmUp.problems().stream().map(problem -> problem + " (warming up)"),
                        statistics.problems().stream())
                .toList();
        report.append(verdict(problems));

        Files.writeString(results.resolve(driver + ".txt"), report);
        Path csv = Files.writeString(results.resolve(driver + ".csv"), table.csv());
        out.println("\n" + report + "Table:  " + csv
                + html.map(page -> "\nReport: " + page).orElse(""));
        return problems.isEmpty();
    }

    static String verdict(List<String> problems) {
        return problems.isEmpty()
                ? "\nEvery answer was right.\n"
                : problems.stream()
                        .map(problem -> "\nFAILED: " + problem.replaceAll("\\p{Cc}", " "))
                        .collect(Collectors.joining("", "", "\n"));
    }

    private static String judge(CompletableFuture<List<HeapHistory>> watch, StepStatistics statistics) {
        try {
            List<HeapHistory> histories = watch.join();
            histories.stream()
                    .filter(HeapHistory::grew)
                    .forEach(history -> statistics.problem("the live heap of " + history.service() + " grew", ""));
            return histories.stream()
                    .map(HeapHistory::toString)
                    .collect(Collectors.joining("\n", "\nLive heap after a full collection, in MiB\n", "\n"));
        } catch (CompletionException e) {
            statistics.problem("the heaps could not be watched", String.valueOf(e.getCause()));
            return "";
        }
    }
}
