package io.pqtrust.loadtest;

import static io.pqtrust.loadtest.Table.number;

import io.pqtrust.crypto.Catalogue;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** What each step costs with each algorithm. */
record CostTable(List<Row> rows) {
    private static final List<String> STEPS = List.of("issue", "login", "introspect", "send", "receive");
    private static final List<String> HEADINGS = List.of(
            "operation",
            "algorithm",
            "capacity/s",
            "passed",
            "p50 ms",
            "p95 ms",
            "own us",
            "own q1",
            "own q3",
            "other us",
            "cryptography %",
            "bytes");

    /**
     * One step under one algorithm.
     *
     * @param capacity in visits a second, of which the rounds were at half
     */
    record Row(Step step, double capacity, List<StepCost> rounds) {
        Sample latencies() {
            return new Sample(rounds.stream()
                    .flatMap(round -> round.latencies().values().stream())
                    .toList());
        }

        Sample byRound(ToDoubleFunction<StepCost> quantity) {
            return Sample.of(rounds.stream().mapToDouble(quantity));
        }
    }

    /** Puts the steps in their order, and each one's algorithms in the catalogue's. */
    CostTable {
        rows = rows.stream()
                .sorted(Comparator.<Row>comparingInt(
                                row -> STEPS.indexOf(row.step().operation()))
                        .thenComparingInt(
                                row -> Catalogue.all().indexOf(row.step().algorithm())))
                .toList();
    }

    Table table() {
        return new Table(HEADINGS, rows.stream().map(CostTable::cells).toList());
    }

    private static List<String> cells(Row row) {
        Sample latencies = row.latencies();
        Sample own = row.byRound(StepCost::own);
        return List.of(
                row.step().operation(),
                row.step().algorithm().name(),
                whole(row.capacity()),
                whole(latencies.size()),
                number(row.byRound(StepCost::latency).median()),
                number(latencies.percentile(95)),
                whole(own.median()),
                whole(own.percentile(25)),
                whole(own.percentile(75)),
                whole(row.byRound(StepCost::other).median()),
                number(row.byRound(StepCost::percent).median()),
                whole(row.byRound(StepCost::bytes).median()));
    }

    private static String whole(double value) {
        return Long.toString(Math.round(value));
    }
}
