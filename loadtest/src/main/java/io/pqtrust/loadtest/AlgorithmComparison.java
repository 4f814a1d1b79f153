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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Loads a stack with one scenario and algorithm at a time, at half of what it can serve of them. In a mix, a slow
 * algorithm's work would set every other's latency. They take short turns in shuffled rounds, so that the compiler's
 * progress, a growing database and the previous turn's backlog weigh on all alike.
 */
record AlgorithmComparison(Workload workload, Population population, RunningStack stack, Consumer<String> progress) {
    /** The scenarios whose visits can be made again and again. */
    static final List<Scenario> SCENARIOS = List.of(Scenario.ISSUANCE, Scenario.LOGIN, Scenario.EXCHANGE);

    private static final int DISTINCT_VISITS = 56;
    private static final int CLIENTS = 16;
    private static final Duration TURN = Duration.ofSeconds(1);
    private static final int WARM_UP_ROUNDS = 3;
    private static final int CAPACITY_ROUNDS = 3;

    /** One scenario with one algorithm, and what has been measured of it. */
    private static final class Contender {
        final List<Visit> visits;
        final List<Double> rates = new ArrayList<>();
        final Map<Step, List<StepCost>> costs = new HashMap<>();
        private final AtomicInteger made = new AtomicInteger();

        Contender(List<Visit> visits) {
            this.visits = visits;
        }

        Visit next() {
            return visits.get(made.getAndIncrement() % visits.size());
        }

        double capacity() {
            return new Sample(rates).median();
        }
    }

    /** Returns whether every answer was right. */
    boolean run(Path results, PrintStream out) throws IOException {
        admitEveryAlgorithm();
        progress.accept("Preparing every algorithm's users and requests");
        List<Contender> contenders = workload.allSeries().stream()
                .map(series ->
                        new Contender(series.scenario().prepare(population, series.algorithm(), DISTINCT_VISITS)))
                .toList();
        var all = new StepStatistics();
        var order = new Random(1);
        int rounds = (int) workload.length().dividedBy(TURN);

        progress.accept("Warming up for " + workload.warmUp().toSeconds() + " s");
        Duration warmUpTurn = workload.warmUp().dividedBy((long) WARM_UP_ROUNDS * contenders.size());
        for (Contender contender : turns(contenders, WARM_UP_ROUNDS, order)) {
            saturate(contender, warmUpTurn, all);
        }
        progress.accept("Finding each algorithm's capacity");
        for (Contender contender : turns(contenders, Math.min(rounds, CAPACITY_ROUNDS), order)) {
            contender.rates.add(saturate(contender, TURN, all));
        }
        for (int round = 1; round <= rounds; round++) {
            progress.accept("Measuring at half of capacity, round " + round + " of " + rounds);
            for (Contender contender : turns(contenders, 1, order)) {
                measure(contender, all);
            }
        }

        List<CostTable.Row> rows = new ArrayList<>();
        for (Contender contender : contenders) {
            contender.costs.forEach((step, costs) -> rows.add(new CostTable.Row(step, contender.capacity(), costs)));
        }
        var table = new CostTable(rows);
        String report = table.table().text() + LoadRun.verdict(all.problems());
        Files.writeString(results.resolve("algorithms.txt"), report);
        out.println("\n" + report);
        out.println("Table: "
                + Files.writeString(
                        results.resolve("algorithms.csv"), table.table().csv()));
        out.println("Chart: " + Files.writeString(results.resolve("algorithms.svg"), CostChart.draw(table.rows())));
        return all.problems().isEmpty();
    }

    private static List<Contender> turns(List<Contender> contenders, int rounds, Random order) {
        List<Contender> turns = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            turns.addAll(contenders);
            Collections.shuffle(turns.subList(round * contenders.size(), turns.size()), order);
        }
        return turns;
    }

    /** Returns the visits a second that clients make who never pause. */
    private static double saturate(Contender contender, Duration length, StepStatistics statistics) {
        long start = System.nanoTime();
        var made = new AtomicInteger();
        IntStream.range(0, CLIENTS)
                .boxed()
                .gather(Gatherers.mapConcurrent(CLIENTS, client -> {
                    while (System.nanoTime() - start < length.toNanos()) {
                        try {
                            contender.next().run(new Stopwatch(statistics, (_, _, _) -> {}, System.nanoTime()));
                        } catch (StepFailedException counted) {
                            // The later steps needed this one's answer.
                        }
                        made.incrementAndGet();
                    }
                    return client;
                }))
                .forEach(_ -> {});
        statistics.takeLatencies();
        return made.get() * 1e9 / (System.nanoTime() - start);
    }

    private void measure(Contender contender, StepStatistics statistics) throws IOException {
        List<Visit> visits = Stream.generate(contender::next)
                .limit((long) Math.ceil(contender.capacity() / 2 * TURN.toSeconds()))
                .toList();
        ServiceMetrics before = ServiceMetrics.scrape(stack);
        try (var client = new ClientMeter()) {
            OpenLoopScheduler.run(visits, TURN, statistics);
            ServiceMetrics services = ServiceMetrics.scrape(stack).since(before);
            statistics.takeLatencies().forEach((step, latencies) -> {
                List<KeyUse> uses = Stream.concat(client.keyUses(step).stream(), services.keyUses(step).stream())
                        .toList();
                contender
                        .costs
                        .computeIfAbsent(step, _ -> new ArrayList<>())
                        .add(StepCost.of(step, latencies, uses, services.bytes(step)));
            });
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
