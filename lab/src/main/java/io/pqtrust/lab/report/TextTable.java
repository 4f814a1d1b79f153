package io.pqtrust.lab.report;

import io.pqtrust.lab.measure.Timing;
import io.pqtrust.lab.papers.Comparisons;
import io.pqtrust.lab.result.Column;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Section;
import io.pqtrust.lab.result.Subject;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A section as cells of text, which the terminal and the HTML report both show. Columns that say nothing are left out. */
record TextTable(List<Heading> headings, List<Line> lines) {
    /** What a column holds, which decides how it is aligned and shaded. */
    enum Style {
        TEXT,
        NUMBER,
        PAPER,
        NOTE
    }

    record Heading(String text, Style style) {}

    record Line(Row row, List<String> cells) {}

    static final String COLD = "*";

    static TextTable of(Section section) {
        List<Heading> headings = new ArrayList<>(describing());
        for (Column column : section.columns()) {
            String unit = switch (column.unit()) {
                case MS -> " (ms)";
                case BYTES -> " (B)";
                case NUMBER -> "";
            };
            headings.add(new Heading(
                    column.heading() + unit, column.key().startsWith(Comparisons.PAPER) ? Style.PAPER : Style.NUMBER));
        }
        headings.add(new Heading("", Style.NOTE));
        return trimmed(
                headings,
                section.rows().stream()
                        .map(row -> line(
                                row,
                                row.operation(),
                                Stream.concat(
                                        section.columns().stream().map(column -> cell(row, column.key())),
                                        Stream.of(note(section, row)))))
                        .toList());
    }

    /** A line for each timing, with all that is known of it. */
    static TextTable details(Section section) {
        List<Heading> headings = new ArrayList<>(describing());
        Stream.of("samples", "mean (ms)", "deviation", "p50", "p90", "p99", "CPU (ms)", "allocated (B)", "energy (mJ)")
                .forEach(text -> headings.add(new Heading(text, Style.NUMBER)));
        List<Line> lines = new ArrayList<>();
        for (Row row : section.rows()) {
            for (Column column : section.columns()) {
                Timing timing = row.timings().get(column.key());
                if (timing != null) {
                    Double energy = timing.millijoules();
                    Stream<String> figures = DoubleStream.of(
                                    (double) timing.samples(),
                                    timing.meanMs(),
                                    timing.sdMs(),
                                    timing.p50Ms(),
                                    timing.p90Ms(),
                                    timing.p99Ms(),
                                    timing.cpuMs(),
                                    (double) timing.allocatedBytes())
                            .mapToObj(Numbers::plain);
                    lines.add(line(
                            row,
                            (row.operation() + " " + column.heading()).strip(),
                            Stream.concat(
                                    figures, Stream.of(energy == null ? "not measured" : Numbers.plain(energy)))));
                }
            }
        }
        return trimmed(headings, lines);
    }

    /** The section's own notes, and those that its cells call for. */
    static List<String> notes(Section section) {
        List<String> notes = new ArrayList<>(section.notes());
        List<Timing> timings = section.rows().stream()
                .flatMap(row -> row.timings().values().stream())
                .toList();
        if (!timings.isEmpty()) {
            notes.add("Times are mean ± standard deviation."
                    + (timings.stream().allMatch(Timing::warm)
                            ? ""
                            : " " + COLD + " marks a single run with no warm-up: raise --budget."));
        }
        return notes;
    }

    private static List<Heading> describing() {
        return Stream.of("algorithm", "level", "standing", "engine", "operation")
                .map(text -> new Heading(text, Style.TEXT))
                .toList();
    }

    private static Line line(Row row, String operation, Stream<String> rest) {
        Subject subject = row.subject();
        boolean known = subject.level() > 0;
        return new Line(
                row,
                Stream.concat(
                                Stream.of(
                                        subject.label(),
                                        known ? String.valueOf(subject.level()) : "",
                                        known ? subject.standing().text() : "",
                                        subject.engine(),
                                        operation),
                                rest)
                        .toList());
    }

    private static String cell(Row row, String key) {
        Timing timing = row.timings().get(key);
        if (timing == null) {
            return row.find(key).map(Numbers::plain).orElse("");
        }
        return Numbers.plain(timing.meanMs())
                + (!timing.warm() ? COLD : timing.samples() > 1 ? " ± " + Numbers.plain(roughly(timing.sdMs())) : "");
    }

    private static double roughly(double deviation) {
        return BigDecimal.valueOf(deviation).round(new MathContext(2)).doubleValue();
    }

    private static String note(Section section, Row row) {
        return switch (row.outcome()) {
            case MEASURED -> row.note();
            case NOT_MEASURED -> (section.columns().isEmpty() ? "" : "not measured: ") + row.note();
            case FAILED -> "FAILED: " + row.note();
        };
    }

    private static TextTable trimmed(List<Heading> headings, List<Line> lines) {
        List<Integer> kept = IntStream.range(0, headings.size())
                .filter(at -> at == 0
                        || lines.stream().anyMatch(line -> !line.cells().get(at).isEmpty()))
                .boxed()
                .toList();
        return new TextTable(
                kept.stream().map(headings::get).toList(),
                lines.stream()
                        .map(line -> new Line(
                                line.row(), kept.stream().map(line.cells()::get).toList()))
                        .toList());
    }
}
