package io.pqtrust.lab.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.pqtrust.lab.result.Results;
import io.pqtrust.lab.result.Section;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** One page that loads nothing and runs nothing. */
final class HtmlReport {
    private HtmlReport() {}

    static String of(Results results) {
        var page = new Markup()
                .add(
                        """
                <!DOCTYPE html>
                <html lang="en"><head><meta charset="utf-8">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <title>{}</title><style>{}</style></head>
                <body><header><h1>{}</h1><p>pqtrust lab on {}</p><p>{}</p><nav>""",
                        results.title(),
                        new Markup().add(styles()),
                        results.title(),
                        results.machine().describe(),
                        TextReport.provenance(results));
        results.sections().forEach(section -> page.add("<a href=\"#{}\">{}</a>", section.id(), section.title()));
        page.add("</nav></header><main>\n");
        results.warnings().forEach(warning -> page.add("<p class=\"warning\">{}</p>", warning));
        ScatterChart.draw(results).ifPresent(chart -> page.add("""
                <section id="overview"><h2>Size against time</h2>
                <p>Lower left is better. Both scales are logarithmic.</p><div class="scroll">{}</div></section>
                """, chart));
        results.sections().forEach(section -> add(page, section));
        return page.add("</main></body></html>\n").toString();
    }

    private static void add(Markup page, Section section) {
        page.add("<section id=\"{}\"><h2>{}</h2>", section.id(), section.title());
        TextTable.notes(section).forEach(note -> page.add("<p>{}</p>", note));
        DotChart.draw(section).ifPresent(chart -> page.add("<div class=\"scroll\">{}</div>", chart));
        page.add(table(TextTable.of(section)));
        TextTable details = TextTable.details(section);
        if (!details.lines().isEmpty()) {
            page.add(
                    "<details><summary>Percentiles, CPU time, allocation and energy</summary>{}</details>",
                    table(details));
        }
        page.add("</section>\n");
    }

    private static Markup table(TextTable grid) {
        var table = new Markup().add("<div class=\"scroll\"><table><thead><tr>");
        grid.headings().forEach(heading -> table.add("<th class=\"{}\">{}</th>", classes(heading), heading.text()));
        table.add("</tr></thead><tbody>\n");
        for (TextTable.Line line : grid.lines()) {
            table.add(
                    "<tr class=\"{}{}\">",
                    line.row().outcome().text(),
                    line.row().subject().standing().isUnsafe() ? " unsafe" : "");
            List<String> cells = line.cells();
            // A reason takes the place of the figures that it stands in for.
            boolean reasonOnly =
                    line.row().timings().isEmpty() && line.row().figures().isEmpty();
            int shown = reasonOnly
                    ? (int) grid.headings().stream()
                            .filter(heading -> heading.style() == TextTable.Style.TEXT)
                            .count()
                    : cells.size();
            for (int at = 0; at < shown; at++) {
                table.add("<td class=\"{}\">{}</td>", classes(grid.headings().get(at)), cells.get(at));
            }
            if (shown < cells.size()) {
                table.add("<td class=\"note\" colspan=\"{}\">{}</td>", cells.size() - shown, cells.getLast());
            }
            table.add("</tr>\n");
        }
        return table.add("</tbody></table></div>");
    }

    private static String classes(TextTable.Heading heading) {
        return switch (heading.style()) {
            case TEXT -> "text";
            case NUMBER -> "number";
            case PAPER -> "number paper";
            case NOTE -> "note";
        };
    }

    private static String styles() {
        try (InputStream in = requireNonNull(HtmlReport.class.getResourceAsStream("report.css"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
