package io.pqtrust.loadtest;

import static io.pqtrust.loadtest.Table.number;

import io.pqtrust.crypto.Catalogue;
import java.util.Comparator;
import java.util.List;

/** What each step costs with each algorithm. */
record CostTable(List<Row> rows) {
    private static final List<String> HEADINGS = List.of(
            "operation", "algorithm", "capacity/s", "passed", "p50 ms", "p95 ms", "cryptography ms", "% of p50");

    /**
     * One step under one algorithm.
     *
     * @param capacity in visits a second, of which the latencies are at half
     * @param cryptography in milliseconds, over the client and the services
     */
    record Row(StepStatistics.Row latency, double capacity, double cryptography) {
        Step step() {
            return latency.step();
        }
    }

    /** Keeps the operations in their order, and puts each one's algorithms in the catalogue's. */
    CostTable {
        List<String> operations =
                rows.stream().map(row -> row.step().operation()).toList();
        rows = rows.stream()
                .sorted(Comparator.<Row>comparingInt(
                                row -> operations.indexOf(row.step().operation()))
                        .thenComparingInt(
                                row -> Catalogue.all().indexOf(row.step().algorithm())))
                .toList();
    }

    Table table() {
        return new Table(
                HEADINGS,
                rows.stream()
                        .map(row -> List.of(
                                row.step().operation(),
                                row.step().algorithm().name(),
                                Long.toString(Math.round(row.capacity())),
                                Integer.toString(row.latency().passed()),
                                number(row.latency().p50()),
                                number(row.latency().p95()),
                                number(row.cryptography()),
                                Long.toString(Math.round(
                                        100 * row.cryptography() / row.latency().p50()))))
                        .toList());
    }
}
