package io.pqtrust.lab.report;

import io.pqtrust.lab.result.Maturity;
import io.pqtrust.lab.result.Results;
import io.pqtrust.lab.result.Subject;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/** What an algorithm sends against what it computes, with a panel for each kind of result that has both. */
final class ScatterChart {
    private static final double TOP = 40;
    private static final double BOTTOM = 420;
    private static final double LEFT_MARGIN = 62;
    private static final double LABEL_HEIGHT = 12;

    private record Panel(String section, String title, String sizeTitle, List<String> sizes, List<String> times) {}

    private record Point(Subject subject, double bytes, double millis) {}

    private static final List<Panel> PANELS = List.of(
            new Panel(
                    "signatures",
                    "Signatures: time to sign and verify",
                    "public key + signature",
                    List.of("publicKeyBytes", "signatureBytes"),
                    List.of("sign", "verify")),
            new Panel(
                    "kems",
                    "KEMs: time to encapsulate and decapsulate",
                    "public key + ciphertext",
                    List.of("publicKeyBytes", "ciphertextBytes"),
                    List.of("encapsulate", "decapsulate")),
            new Panel(
                    "pki",
                    "Certificates: time to issue and verify",
                    "certificate",
                    List.of("certificateBytes"),
                    List.of("issue", "verify")));

    private ScatterChart() {}

    /** Results without sizes get their first chart of times. */
    static String of(Results results) {
        return draw(results)
                .or(() -> results.sections().stream()
                        .flatMap(section -> DotChart.draw(section).stream())
                        .findFirst())
                .orElseGet(() -> Svg.frame(
                        TOP,
                        "No chart",
                        Svg.text(LEFT_MARGIN, TOP / 2, "start", Svg.INK, "These results have no times to plot.")))
                .toString();
    }

    static Optional<Markup> draw(Results results) {
        List<Panel> panels = PANELS.stream()
                .filter(panel -> !points(results, panel).isEmpty())
                .limit(2)
                .toList();
        if (panels.isEmpty()) {
            return Optional.empty();
        }
        var chart = new Markup();
        double width = (double) Svg.WIDTH / panels.size();
        for (int at = 0; at < panels.size(); at++) {
            draw(
                    chart,
                    panels.get(at),
                    points(results, panels.get(at)),
                    at * width + LEFT_MARGIN,
                    (at + 1) * width - 14);
        }
        double legend = LEFT_MARGIN;
        // Only TDUE stands as insecure, and it is not plotted.
        for (Maturity standing : EnumSet.complementOf(EnumSet.of(Maturity.INSECURE))) {
            legend = Svg.legend(
                    chart, legend, BOTTOM + 60, colour(standing), standing == Maturity.DROPPED, standing.text());
        }
        chart.add(Svg.text(
                LEFT_MARGIN,
                BOTTOM + 82,
                "start",
                Svg.MUTED,
                "Medians, in pure Java unless an engine is named, on "
                        + results.machine().describe() + "."));
        String warnings = String.join(" ", results.warnings());
        chart.add(Svg.text(LEFT_MARGIN, BOTTOM + 98, "start", Svg.ALARM, warnings));
        return Optional.of(
                Svg.frame(BOTTOM + (warnings.isEmpty() ? 94 : 110), "Size against time, on logarithmic scales", chart));
    }

    private static List<Point> points(Results results, Panel panel) {
        return results.section(panel.section()).stream()
                .flatMap(section -> section.preferred().stream())
                .map(row -> new Point(
                        row.subject(),
                        panel.sizes().stream().mapToDouble(row::value).sum(),
                        panel.times().stream()
                                .mapToDouble(key -> row.timing(key).p50Ms())
                                .sum()))
                .filter(point -> point.bytes() > 0 && point.millis() > 0)
                .toList();
    }

    private static void draw(Markup chart, Panel panel, List<Point> points, double left, double right) {
        LogScale across = LogScale.over(points.stream().mapToDouble(Point::bytes), left, right);
        LogScale up = LogScale.over(points.stream().mapToDouble(Point::millis), BOTTOM, TOP);
        chart.add(
                "<g font-size=\"14\" font-weight=\"bold\">{}</g>",
                Svg.text(left, TOP - 14, "start", Svg.INK, panel.title()));
        chart.add(
                "<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" fill=\"#fafbfc\" stroke=\"{}\"/>\n",
                left,
                TOP,
                right - left,
                BOTTOM - TOP,
                Svg.RULE);
        for (double tick : across.ticks()) {
            chart.add(
                    Svg.rule(across.at(tick), TOP, across.at(tick), BOTTOM),
                    Svg.text(across.at(tick), BOTTOM + 16, "middle", Svg.MUTED, Numbers.size(tick)));
        }
        for (double tick : up.ticks()) {
            chart.add(
                    Svg.rule(left, up.at(tick), right, up.at(tick)),
                    Svg.text(left - 6, up.at(tick) + 4, "end", Svg.MUTED, Numbers.time(tick)));
        }
        chart.add(Svg.text((left + right) / 2, BOTTOM + 34, "middle", Svg.INK, panel.sizeTitle()));
        List<Rectangle2D> taken = new ArrayList<>();
        for (Point point : points) {
            double x = across.at(point.bytes());
            double y = up.at(point.millis());
            Subject subject = point.subject();
            taken.add(new Rectangle2D.Double(x - 5, y - 5, 10, 10));
            chart.add(Svg.dot(
                    x,
                    y,
                    colour(subject.standing()),
                    subject.standing() == Maturity.DROPPED,
                    "%s on %s: %s, %s"
                            .formatted(
                                    subject.label(),
                                    subject.engine(),
                                    Numbers.size(point.bytes()),
                                    Numbers.time(point.millis()))));
        }
        var area = new Rectangle2D.Double(left, TOP, right - left, BOTTOM - TOP);
        points.forEach(
                point -> label(chart, point.subject(), across.at(point.bytes()), up.at(point.millis()), area, taken));
    }

    /** Takes the nearest free place beside the dot. With none, the dot keeps only its tooltip. */
    private static void label(
            Markup chart, Subject subject, double x, double y, Rectangle2D area, List<Rectangle2D> taken) {
        // Native code has an advantage that the reader should see.
        String text = subject.label() + (subject.engine().startsWith("bouncycastle") ? "" : " · " + subject.engine());
        double width = Svg.CHARACTER * text.length();
        for (double shift : new double[] {0, -7, 7, -13, 13, -24, 24, -36, 36}) {
            for (boolean after : new boolean[] {true, false}) {
                double edge = after ? x + 9 : x - 9;
                var box = new Rectangle2D.Double(
                        after ? edge : edge - width, y + shift - LABEL_HEIGHT / 2, width, LABEL_HEIGHT);
                if (area.contains(box) && taken.stream().noneMatch(box::intersects)) {
                    taken.add(box);
                    if (Math.abs(shift) > 7) {
                        chart.add(
                                "<line x1=\"{}\" y1=\"{}\" x2=\"{}\" y2=\"{}\" stroke=\"{}\" stroke-width=\"0.6\"/>",
                                x,
                                y,
                                edge,
                                y + shift,
                                colour(subject.standing()));
                    }
                    chart.add(Svg.text(
                            edge,
                            y + shift + 4,
                            after ? "start" : "end",
                            subject.standing().isUnsafe() ? Svg.ALARM : Svg.INK,
                            text));
                    return;
                }
            }
        }
    }

    private static String colour(Maturity standing) {
        return switch (standing) {
            case STANDARD -> Svg.COLOURS.get(0);
            case EXPERIMENTAL -> Svg.COLOURS.get(1);
            case HYBRID -> Svg.COLOURS.get(2);
            case LAB_ONLY -> Svg.COLOURS.get(3);
            case CLASSICAL -> Svg.MUTED;
            case DROPPED, BROKEN, INSECURE -> Svg.ALARM;
        };
    }
}
