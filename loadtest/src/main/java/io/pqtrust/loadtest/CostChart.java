package io.pqtrust.loadtest;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** A panel for each operation, with a bar for each algorithm: its median latency, and the cryptography within that. */
final class CostChart {
    private static final int PANEL = 530;
    private static final int LABELS = 205;
    private static final int BARS = 190;
    private static final int LINE = 20;
    /** A bar over this many times its panel's middle one is cut short, or the others could not be told apart. */
    private static final int OUTLIER = 4;

    private static final String CRYPTOGRAPHY = "#0072b2";
    private static final String REST = "#c5d3df";

    private final StringBuilder marks = new StringBuilder();

    private CostChart() {}

    static String draw(List<CostTable.Row> rows) {
        // Introspection uses no key.
        Map<String, List<CostTable.Row>> panels = rows.stream()
                .filter(row ->
                        row.latency().passed() > 0 && !row.step().operation().equals("introspect"))
                .collect(Collectors.groupingBy(row -> row.step().operation(), LinkedHashMap::new, Collectors.toList()));
        var chart = new CostChart();
        chart.bar(12, 20, 14, CRYPTOGRAPHY);
        chart.text(32, 20, "", "Cryptography, in the client and all services");
        chart.bar(300, 20, 14, REST);
        chart.text(320, 20, "", "The rest of the median latency, at half of the stack's capacity for that algorithm");
        int top = 54;
        int bottom = top;
        int column = 0;
        for (List<CostTable.Row> panel : panels.values()) {
            chart.panel(column * PANEL, top, panel);
            bottom = Math.max(bottom, top + LINE * (panel.size() + 2));
            column = 1 - column;
            top = column == 0 ? bottom : top;
        }
        return """
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" role="img" \
                aria-label="Each step's latency under load, by algorithm" \
                font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#1c2733">
                <rect width="100%%" height="100%%" fill="#fff"/>
                %s</svg>
                """.formatted(2 * PANEL, bottom - LINE, chart.marks);
    }

    private void panel(int left, int top, List<CostTable.Row> rows) {
        double[] medians =
                rows.stream().mapToDouble(row -> row.latency().p50()).sorted().toArray();
        double longest = Math.min(medians[medians.length - 1], OUTLIER * medians[medians.length / 2]);
        text(
                left + 12,
                top,
                " font-weight=\"bold\" font-size=\"14\"",
                rows.getFirst().step().operation());
        int y = top;
        for (CostTable.Row row : rows) {
            y += LINE;
            double p50 = row.latency().p50();
            double width = BARS * Math.min(1, p50 / longest);
            text(
                    left + LABELS - 8,
                    y,
                    " text-anchor=\"end\"",
                    row.step().algorithm().name());
            bar(left + LABELS, y, width, REST);
            bar(left + LABELS, y, width * Math.min(1, row.cryptography() / p50), CRYPTOGRAPHY);
            if (p50 > longest) {
                bar(left + LABELS + BARS / 2.0, y, 4, "#fff");
            }
            text(
                    left + LABELS + width + 6,
                    y,
                    "",
                    String.format(Locale.ROOT, "%.1f ms, up to %,.0f/s", p50, row.capacity()));
        }
    }

    private void bar(double x, int baseline, double width, String colour) {
        marks.append(String.format(
                Locale.ROOT,
                "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"14\" fill=\"%s\"/>%n",
                x,
                baseline - 11,
                width,
                colour));
    }

    private void text(double x, int baseline, String attributes, String text) {
        marks.append(
                String.format(Locale.ROOT, "<text x=\"%.1f\" y=\"%d\"%s>%s</text>%n", x, baseline, attributes, text));
    }
}
