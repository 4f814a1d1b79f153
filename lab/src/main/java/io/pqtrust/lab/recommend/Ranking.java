package io.pqtrust.lab.recommend;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.pqtrust.lab.primitives.Primitives;
import io.pqtrust.lab.report.Numbers;
import io.pqtrust.lab.result.Column;
import io.pqtrust.lab.result.Maturity;
import io.pqtrust.lab.result.Results;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Section;
import io.pqtrust.lab.result.Subject;
import io.pqtrust.pki.record.Records;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Orders pairs by how far each is from the best in what matters, and says why. */
public final class Ranking {
    private final Requirements needs;
    private final List<Priority> priorities;
    private final List<Cost> costs = new ArrayList<>();
    private final Set<Row> ranked = new LinkedHashSet<>();
    private final Map<Priority, Double> least = new EnumMap<>(Priority.class);

    public Ranking(Results measured, Requirements needs) {
        this.needs = needs;
        this.priorities = needs.priorities.stream().distinct().toList();
        for (Row signature : candidates(measured, Primitives.SIGNATURES)) {
            for (Row kem : candidates(measured, Primitives.KEMS)) {
                if (kem.value(Primitives.PUBLIC_KEY) + signature.value(Primitives.SIGNATURE) < Records.MAX_BYTES) {
                    costs.add(Cost.of(signature, kem, needs));
                    ranked.addAll(List.of(signature, kem));
                }
            }
        }
        costs.forEach(cost -> priorities.forEach(priority -> least.merge(priority, priority.of(cost), Math::min)));
        costs.sort(Comparator.comparingDouble(this::score).thenComparingDouble(Cost::exchangeMs));
    }

    public boolean isEmpty() {
        return costs.isEmpty();
    }

    Subject best() {
        return costs.getFirst().pair();
    }

    public Section section() {
        String wanted = String.format(
                Locale.ROOT,
                "Level %d or more, %,d users and %,d exchanges a day; %d pairs ranked by %s.",
                needs.level,
                needs.users,
                needs.exchangesPerDay,
                costs.size(),
                priorities.stream().map(Priority::text).collect(joining(", ")));
        return Section.of(
                        "recommendation",
                        "Recommendation",
                        List.of(
                                advice(),
                                wanted,
                                coverage(),
                                "The score is how many times the best a pair costs, as a geometric mean. Only cryptography is counted: no network, and no commit."),
                        Column.number("score", "score"),
                        Column.number("exchangeMs", "ms an exchange"),
                        Column.number("gigabytesPerYear", "GB per year"),
                        Column.number("verifyingSecondsPerDay", "verifying, s a day"))
                .plus(costs.stream().limit(needs.top).map(this::row).toList());
    }

    private String coverage() {
        String families = ranked.stream()
                .map(row -> row.subject().family())
                .distinct()
                .sorted()
                .collect(joining(", "));
        boolean cold =
                ranked.stream().flatMap(row -> row.timings().values().stream()).anyMatch(timing -> !timing.warm());
        return "Only the measured families are ranked: " + families + "."
                + (cold ? " Some times are of a single cold run; measure again with a larger --budget." : "");
    }

    String advice() {
        Cost first = costs.getFirst();
        String advice = "Choose %s: %s."
                .formatted(
                        first.pair().name(),
                        priorities.stream()
                                .map(priority -> priority.describe(first))
                                .collect(joining(", ")));
        return first.pair().standing() == Maturity.STANDARD
                ? advice
                : advice + " It is " + first.pair().standing().text()
                        + costs.stream()
                                .filter(cost -> cost.pair().standing() == Maturity.STANDARD)
                                .findFirst()
                                .map(cost -> "; the best standard pair is %s, which scores %s against %s."
                                        .formatted(
                                                cost.pair().name(),
                                                Numbers.plain(score(cost)),
                                                Numbers.plain(score(first))))
                                .orElse(".");
    }

    private List<Row> candidates(Results measured, Section layout) {
        return layout.plus(measured.section(layout.id()).stream()
                        .flatMap(section -> section.rows().stream())
                        .filter(row -> needs.admits(row.subject()))
                        .toList())
                .preferred();
    }

    private Row row(Cost cost) {
        String why = priorities.stream()
                .map(priority -> priority.text()
                        + (timesBest(cost, priority) == 1
                                ? " is the best"
                                : " " + Numbers.plain(timesBest(cost, priority)) + " times the best"))
                .collect(joining(", "));
        return Row.measured(
                        cost.pair(),
                        "",
                        Map.of(),
                        Map.of(
                                "score",
                                score(cost),
                                "exchangeMs",
                                cost.exchangeMs(),
                                "gigabytesPerYear",
                                cost.bytesPerYear() / 1e9,
                                "verifyingSecondsPerDay",
                                cost.verifyingMsPerDay() / 1000))
                .noting(why
                        + (cost.pair().standing() == Maturity.EXPERIMENTAL
                                ? "; needs --allow-experimental, and its encoding may change"
                                : ""));
    }

    private double score(Cost cost) {
        return Math.exp(priorities.stream()
                .mapToDouble(priority -> Math.log(timesBest(cost, priority)))
                .average()
                .orElseThrow());
    }

    private double timesBest(Cost cost, Priority priority) {
        return priority.of(cost) / requireNonNull(least.get(priority));
    }
}
