package io.pqtrust.loadtest;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** A panel for each step, with a line for each algorithm and a bar for each of its costs. */
final class CostChart {
    private static final int LABELS = 215;
    private static final int COLUMN = 260;
    private static final int BARS = 170;
    private static final int LINE = 19;
    /** A bar over this many times its panel's middle one is cut short, or the others could not be told apart. */
    private static final int OUTLIER = 4;

    private static final String BOLD = " font-weight=\"bold\" font-size=\"14\"";

    private record Column(
            String title, String colour, ToDoubleFunction<StepCost> quantity, DoubleFunction<String> label) {}

    private static final List<Column> COLUMNS = List.of(
            new Column("The algorithm's own operations", "#4a9fd4", StepCost::own, CostChart::duration),
            new Column(
                    "Bytes sent and received",
                    "#e6b04a",
                    StepCost::bytes,
                    bytes -> String.format(Locale.ROOT, "%.1f kB", bytes / 1e3)),
            new Column("The whole step's latency", "#c5d3df", round -> 1e3 * round.latency(), CostChart::duration));

    private final StringBuilder marks = new StringBuilder();

    private CostChart() {}

    static String draw(List<CostTable.Row> rows) {
        // Introspection uses no key.
        Map<String, List<CostTable.Row>> panels = rows.stream()
                .filter(row -> !row.step().operation().equals("introspect"))
                .collect(Collectors.groupingBy(row -> row.step().operation(), LinkedHashMap::new, Collectors.toList()));
        var chart = new CostChart();
        int right = LABELS + COLUMNS.size() * COLUMN;
        for (int index = 0; index < COLUMNS.size(); index++) {
            chart.text(LABELS + index * COLUMN, 22, BOLD, COLUMNS.get(index).title());
        }
        chart.text(right + 55, 22, BOLD + " text-anchor=\"end\"", "Capacity");
        int top = 32;
        for (List<CostTable.Row> panel : panels.values()) {
            chart.rectangle(12, top, right + 43, 1, "#dde3e9");
            chart.text(12, top + LINE, BOLD, panel.getFirst().step().operation());
            for (int index = 0; index < COLUMNS.size(); index++) {
                chart.bars(LABELS + index * COLUMN, top, COLUMNS.get(index), panel);
            }
            for (CostTable.Row row : panel) {
                top += LINE;
                chart.text(
                        LABELS - 8,
                        top,
                        " text-anchor=\"end\"",
                        row.step().algorithm().name());
                chart.text(
                        right + 55, top, " text-anchor=\"end\"", String.format(Locale.ROOT, "%,.0f/s", row.capacity()));
            }
            top += 12;
        }
        chart.text(
                12,
                top + 14,
                " fill=\"#5a6773\"",
                "Medians of rounds at half of capacity. A line spans the middle half of the rounds."
                        + " Each step has its own scales, and a broken bar is cut short.");
        return """
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" role="img" \
                aria-label="Each step's cryptography, bytes and latency under load, by algorithm" \
                font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#1c2733">
                <rect width="100%%" height="100%%" fill="#fff"/>
                %s</svg>
                """.formatted(right + 67, top + 26, chart.marks);
    }

    private void bars(int left, int top, Column column, List<CostTable.Row> rows) {
        List<Sample> samples =
                rows.stream().map(row -> row.byRound(column.quantity())).toList();
        double limit = OUTLIER
                * Sample.of(samples.stream().mapToDouble(Sample::median)).median();
        double longest = samples.stream()
                .mapToDouble(sample -> Math.min(limit, sample.percentile(75)))
                .reduce(Double.MIN_NORMAL, Math::max);
        int y = top;
        for (Sample sample : samples) {
            y += LINE;
            double from = BARS * Math.min(1, sample.percentile(25) / longest);
            double to = BARS * Math.min(1, sample.percentile(75) / longest);
            rectangle(left, y - 11, BARS * Math.min(1, sample.median() / longest), 14, column.colour());
            if (sample.median() > longest) {
                rectangle(left + BARS - 16, y - 11, 4, 14, "#fff");
            } else {
                rectangle(left + from, y - 5, to - from, 2, "#1c2733");
            }
            text(left + to + 6, y, "", column.label().apply(sample.median()));
        }
    }

    private static String duration(double microseconds) {
        return microseconds < 999.5
                ? String.format(Locale.ROOT, "%.0f µs", microseconds)
                : String.format(Locale.ROOT, "%.1f ms", microseconds / 1e3);
    }

    private void rectangle(double x, int y, double width, int height, String colour) {
        marks.append(String.format(
                Locale.ROOT,
                "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>%n",
                x,
                y,
                width,
                height,
                colour));
    }

    private void text(double x, int baseline, String attributes, String text) {
        marks.append(
                String.format(Locale.ROOT, "<text x=\"%.1f\" y=\"%d\"%s>%s</text>%n", x, baseline, attributes, text));
    }
}
