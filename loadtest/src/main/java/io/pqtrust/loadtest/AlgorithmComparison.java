package io.pqtrust.loadtest;

import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.client.PqTrust;
import io.pqtrust.devstack.RunningStack;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.TrustListDraft;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/**
 * Loads a stack with one scenario and algorithm at a time, at half of what it can serve of them. In a mix, a slow
 * algorithm's work would set every other's latency.
 */
record AlgorithmComparison(Workload workload, Population population, RunningStack stack, Consumer<String> progress) {
    /** The scenarios whose visits can be made again and again. */
    static final List<Scenario> SCENARIOS = List.of(Scenario.ISSUANCE, Scenario.LOGIN, Scenario.EXCHANGE);

    private static final int DISTINCT_VISITS = 56;
    private static final int CLIENTS = 16;
    private static final int SINGLE_VISITS = 21;

    /** Returns whether every answer was right. */
    boolean run(Path results, PrintStream out) throws IOException {
        admitEveryAlgorithm();
        List<CostTable.Row> rows = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        Set<Scenario> warm = EnumSet.noneOf(Scenario.class);
        for (Workload.Series series : workload.allSeries()) {
            progress.accept("Measuring " + series.scenario() + " with " + series.algorithm());
            List<Visit> visits = series.scenario().prepare(population, series.algorithm(), DISTINCT_VISITS);
            var untimed = new StepStatistics();
            saturate(visits, workload.warmUp().dividedBy(warm.add(series.scenario()) ? 1 : 10), untimed);
            double capacity = saturate(visits, workload.length().dividedBy(2), untimed);

            var timed = new StepStatistics();
            int count = (int) Math.ceil(capacity / 2 * workload.length().toSeconds());
            OpenLoopScheduler.run(
                    IntStream.range(0, count)
                            .mapToObj(index -> visits.get(index % visits.size()))
                            .toList(),
                    workload.length(),
                    timed);
            Map<Step, Double> cryptography = cryptography(visits, untimed);
            for (StepStatistics.Row row : timed.rows()) {
                rows.add(new CostTable.Row(row, capacity, cryptography.getOrDefault(row.step(), Double.NaN)));
            }
            problems.addAll(untimed.problems());
            problems.addAll(timed.problems());
        }
        var table = new CostTable(rows);
        String report = table.table().text() + LoadRun.verdict(problems);
        Files.writeString(results.resolve("algorithms.txt"), report);
        out.println("\n" + report);
        out.println("Table: "
                + Files.writeString(
                        results.resolve("algorithms.csv"), table.table().csv()));
        out.println("Chart: " + Files.writeString(results.resolve("algorithms.svg"), CostChart.draw(table.rows())));
        return problems.isEmpty();
    }

    /** Returns the visits a second that clients make who never pause. */
    private static double saturate(List<Visit> visits, Duration length, StepStatistics statistics) {
        long start = System.nanoTime();
        var next = new AtomicInteger();
        IntStream.range(0, CLIENTS)
                .boxed()
                .gather(Gatherers.mapConcurrent(CLIENTS, client -> {
                    while (System.nanoTime() - start < length.toNanos()) {
                        visit(visits.get(next.getAndIncrement() % visits.size()), statistics, (_, _, _) -> {});
                    }
                    return client;
                }))
                .forEach(_ -> {});
        return next.get() * 1e9 / (System.nanoTime() - start);
    }

    /**
     * Each step's cryptography in milliseconds. The services' metrics do not say which call an operation was for, so the
     * visits are made singly, and the median leaves out what ran beside one, such as a heartbeat or new prekeys.
     */
    private Map<Step, Double> cryptography(List<Visit> visits, StepStatistics statistics) {
        Map<Step, List<Double>> samples = new HashMap<>();
        try (var clock = new CryptoClock(stack)) {
            List<Double> readings = new ArrayList<>(List.of(clock.milliseconds()));
            for (Visit visit : visits.subList(0, SINGLE_VISITS)) {
                visit(visit, statistics, (step, _, _) -> {
                    double now = clock.milliseconds();
                    samples.computeIfAbsent(step, _ -> new ArrayList<>()).add(now - readings.getLast());
                    readings.add(now);
                });
            }
        }
        Map<Step, Double> medians = new HashMap<>();
        samples.forEach((step, times) -> {
            Collections.sort(times);
            medians.put(step, times.get(times.size() / 2));
        });
        return medians;
    }

    private static void visit(Visit visit, StepStatistics statistics, Stopwatch.Listener listener) {
        try {
            visit.run(new Stopwatch(statistics, listener, System.nanoTime()));
        } catch (StepFailedException counted) {
            // The later steps needed this one's answer.
        }
    }

    private void admitEveryAlgorithm() throws IOException {
        PqTrust client = population.client();
        List<Consortium> history = client.governance().history();
        TrustList.Builder list = history.getLast().list().toBuilder();
        list.getPolicyBuilder().setAllowClassical(true).setAllowExperimental(true);
        PkiFile key = PkiFile.of(PkiFile.bytesOf(Path.of(stack.setting("PQTRUST_GOVERNANCE_KEY"))));
        client.governance().submit(TrustListDraft.after(history, list.build()).signedBy(key.privateKey()));

        String issuer = population.settings().issuer();
        var policy = client.issuers().get(issuer).getPolicy().toBuilder();
        client.issuers()
                .setPolicy(
                        issuer,
                        policy.setAllowClassical(true)
                                .setAllowExperimental(true)
                                .build());
    }
}
