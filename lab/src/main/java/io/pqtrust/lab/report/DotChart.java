package io.pqtrust.lab.report;

import static java.util.stream.Collectors.joining;

import io.pqtrust.lab.papers.Comparisons;
import io.pqtrust.lab.result.Column;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Section;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** A section's times on one logarithmic axis, with a line for each row. A paper's figure is a ring in our figure's colour. */
final class DotChart {
    private static final double TOP = 50;
    private static final double LINE = 19;

    private DotChart() {}

    static Optional<Markup> draw(Section section) {
        List<Column> times = section.columns().stream()
                .filter(column -> column.unit() == Column.Unit.MS)
                .toList();
        List<Row> rows = section.rows().stream()
                .filter(row -> values(row, times).findAny().isPresent())
                .toList();
        if (rows.isEmpty()) {
            return Optional.empty();
        }
        boolean engines =
                rows.stream().map(row -> row.subject().engine()).distinct().count() > 1;
        List<String> labels = rows.stream()
                .map(row -> Stream.of(
                                row.subject().label(), engines ? row.subject().engine() : "", row.operation())
                        .filter(part -> !part.isEmpty())
                        .collect(joining(" · ")))
                .toList();
        double left = Math.min(
                Svg.WIDTH * 0.6,
                12
                        + Svg.CHARACTER
                                * labels.stream().mapToInt(String::length).max().orElse(0));
        double bottom = TOP + LINE * rows.size();
        LogScale scale = LogScale.over(rows.stream().flatMapToDouble(row -> values(row, times)), left, Svg.WIDTH - 24);
        var chart = new Markup();
        for (double tick : scale.ticks()) {
            chart.add(
                    Svg.rule(scale.at(tick), TOP - 4, scale.at(tick), bottom),
                    Svg.text(scale.at(tick), TOP - 10, "middle", Svg.MUTED, Numbers.time(tick)));
        }
        for (int at = 0; at < rows.size(); at++) {
            double y = TOP + LINE * (at + 0.5);
            chart.add(
                    Svg.rule(left, y, scale.to(), y),
                    Svg.text(
                            left - 8,
                            y + 4,
                            "end",
                            rows.get(at).subject().standing().isUnsafe() ? Svg.ALARM : Svg.INK,
                            labels.get(at)));
        }
        double legend = left;
        int colours = 0;
        for (Column column : times) {
            boolean paper = column.key().startsWith(Comparisons.PAPER);
            colours += paper ? 0 : 1;
            String colour = Svg.COLOURS.get(Math.floorMod(colours - 1, Svg.COLOURS.size()));
            legend = Svg.legend(chart, legend, 16, colour, paper, column.heading());
            for (int at = 0; at < rows.size(); at++) {
                for (double value : values(rows.get(at), List.of(column)).toArray()) {
                    chart.add(Svg.dot(
                            scale.at(value),
                            TOP + LINE * (at + 0.5),
                            colour,
                            paper,
                            labels.get(at) + ", " + column.heading() + ": " + Numbers.time(value)));
                }
            }
        }
        return Optional.of(Svg.frame(bottom + 6, section.title() + ": times on a logarithmic scale", chart));
    }

    private static DoubleStream values(Row row, List<Column> columns) {
        return columns.stream()
                .flatMap(column -> row.find(column.key()).stream())
                .mapToDouble(Double::doubleValue)
                .filter(value -> value > 0);
    }
}
