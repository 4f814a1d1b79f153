package io.pqtrust.loadtest;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A run's latencies by operation and algorithm. */
record LatencyTable(List<StepStatistics.Row> rows, Duration length) {
    private static final List<String> HEADINGS =
            List.of("operation", "algorithm", "passed", "failed", "per second", "p50 ms", "p95 ms", "p99 ms", "max ms");
    private static final int NAME_COLUMNS = 2;

    String csv() {
        return cells().stream().map(line -> String.join(",", line) + "\n").collect(Collectors.joining());
    }

    String text() {
        List<List<String>> cells = cells();
        var text = new StringBuilder();
        for (List<String> line : cells) {
            text.append(IntStream.range(0, line.size())
                    .mapToObj(column -> {
                        int width = cells.stream()
                                .mapToInt(other -> other.get(column).length())
                                .max()
                                .orElseThrow();
                        String padding = " ".repeat(width - line.get(column).length());
                        return column < NAME_COLUMNS ? line.get(column) + padding : padding + line.get(column);
                    })
                    .collect(Collectors.joining("  ", "", "\n")));
        }
        return text.toString();
    }

    private List<List<String>> cells() {
        return Stream.concat(
                        Stream.of(HEADINGS),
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
                                        number(row.max()))))
                .toList();
    }

    private static String number(double value) {
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, "%.2f", value);
    }
}
