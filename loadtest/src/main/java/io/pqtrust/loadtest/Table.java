package io.pqtrust.loadtest;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows of an operation, an algorithm and then numbers. No cell holds a comma or a user's text. */
record Table(List<String> headings, List<List<String>> rows) {
    private static final int NAME_COLUMNS = 2;

    static String number(double value) {
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, "%.2f", value);
    }

    String csv() {
        return lines().map(line -> String.join(",", line) + "\n").collect(Collectors.joining());
    }

    String text() {
        String format = IntStream.range(0, headings.size())
                .mapToObj(column -> (column < NAME_COLUMNS ? "%-" : "%") + width(column) + "s")
                .collect(Collectors.joining("  ", "", "\n"));
        return lines().map(line -> format.formatted(line.toArray())).collect(Collectors.joining());
    }

    private int width(int column) {
        return lines().mapToInt(line -> line.get(column).length()).max().orElseThrow();
    }

    private Stream<List<String>> lines() {
        return Stream.concat(Stream.of(headings), rows.stream());
    }
}
