package io.pqtrust.lab.report;

import java.util.List;

/** What the charts share. Everything is an attribute, so that a chart looks the same outside the report. */
final class Svg {
    static final int WIDTH = 1060;
    static final String INK = "#1c2733";
    static final String MUTED = "#66727f";
    static final String RULE = "#e4e9ee";
    static final String ALARM = "#b3261e";

    /** A generous width for a character of the 11-pixel labels. */
    static final double CHARACTER = 6.6;

    /** Okabe and Ito's colours, which most colour-blind readers can tell apart. */
    static final List<String> COLOURS = List.of("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9");

    private Svg() {}

    static Markup frame(double height, String description, Markup content) {
        return new Markup().add("""
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {}" role="img" aria-label="{}" \
                font-family="Helvetica, Arial, sans-serif" font-size="11">
                <rect width="100%" height="100%" fill="#fff"/>
                {}</svg>
                """, WIDTH, height, description, content);
    }

    static Markup text(double x, double y, String anchor, String colour, String text) {
        return new Markup()
                .add("<text x=\"{}\" y=\"{}\" text-anchor=\"{}\" fill=\"{}\">{}</text>\n", x, y, anchor, colour, text);
    }

    static Markup rule(double x1, double y1, double x2, double y2) {
        return new Markup()
                .add("<line x1=\"{}\" y1=\"{}\" x2=\"{}\" y2=\"{}\" stroke=\"{}\"/>\n", x1, y1, x2, y2, RULE);
    }

    static Markup dot(double x, double y, String colour, boolean hollow, String tip) {
        return new Markup()
                .add(
                        "<circle cx=\"{}\" cy=\"{}\" r=\"4.5\" fill=\"{}\" stroke=\"{}\" stroke-width=\"1.5\"><title>{}</title></circle>\n",
                        x,
                        y,
                        hollow ? "none" : colour,
                        colour,
                        tip);
    }

    /** Draws one entry of a legend, and returns where the next may start. */
    static double legend(Markup chart, double x, double y, String colour, boolean hollow, String text) {
        chart.add(dot(x + 5, y - 4, colour, hollow, text), text(x + 15, y, "start", INK, text));
        return x + 34 + CHARACTER * text.length();
    }
}
