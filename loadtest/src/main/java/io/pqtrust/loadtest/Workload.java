package io.pqtrust.loadtest;

import io.pqtrust.crypto.Algorithm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/**
 * How much of what.
 *
 * @param rate visits a second, all scenarios together
 */
record Workload(List<Scenario> scenarios, List<Algorithm> algorithms, double rate, Duration warmUp, Duration length) {

    /** One scenario with one algorithm, and its numbers of visits. */
    record Series(Scenario scenario, Algorithm algorithm, int warmUp, int measured) {}

    /** The visits in their order of arrival. */
    record Prepared(List<Visit> warmUp, List<Visit> measured) {}

    /** Scenarios keep their proportions in the mix. Each series gets at least one visit, however short the run. */
    List<Series> allSeries() {
        int shares = scenarios.stream().mapToInt(Scenario::share).sum();
        List<Series> allSeries = new ArrayList<>();
        for (Scenario scenario : scenarios) {
            List<Algorithm> own = algorithms.stream()
                    .filter(algorithm -> algorithm.kind() == scenario.varies())
                    .toList();
            double perSecond = rate * scenario.share() / shares / own.size();
            own.forEach(algorithm -> allSeries.add(
                    new Series(scenario, algorithm, visits(perSecond, warmUp), visits(perSecond, length))));
        }
        return allSeries;
    }

    Prepared prepare(Population population, Consumer<String> progress) {
        var prepared = new Prepared(new ArrayList<>(), new ArrayList<>());
        for (Series series : allSeries()) {
            int count = series.warmUp() + series.measured();
            progress.accept("Preparing " + series.scenario() + " with " + series.algorithm() + " for " + count);
            List<Visit> visits = series.scenario().prepare(population, series.algorithm(), count);
            prepared.warmUp().addAll(visits.subList(0, series.warmUp()));
            prepared.measured().addAll(visits.subList(series.warmUp(), count));
        }
        // Seeded, so that two runs differ in nothing but their keys.
        Collections.shuffle(prepared.warmUp(), new Random(1));
        Collections.shuffle(prepared.measured(), new Random(2));
        return prepared;
    }

    private static int visits(double perSecond, Duration time) {
        return time.isZero() ? 0 : Math.max(1, (int) Math.round(perSecond * time.toSeconds()));
    }
}
