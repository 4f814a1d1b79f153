package io.pqtrust.loadtest;

import static io.pqtrust.loadtest.Table.number;

import java.time.Duration;
import java.util.List;

/** A run's latencies by operation and algorithm. */
final class LatencyTable {
    private static final List<String> HEADINGS =
            List.of("operation", "algorithm", "passed", "failed", "per second", "p50 ms", "p95 ms", "p99 ms", "max ms");

    private LatencyTable() {}

    static Table of(List<StepStatistics.Row> rows, Duration length) {
        return new Table(
                HEADINGS,
                rows.stream()
                        .map(row -> List.of(
                                row.step().operation(),
                                row.step().algorithm().name(),
                                Integer.toString(row.passed()),
                                Integer.toString(row.failed()),
                                number(row.passed() * 1000.0 / length.toMillis()),
                                number(row.p50()),
                                number(row.p95()),
                                number(row.p99()),
                                number(row.max())))
                        .toList());
    }
}
