package io.pqtrust.lab.report;

import io.pqtrust.cli.command.Text;
import io.pqtrust.lab.result.Results;
import io.pqtrust.lab.result.Section;
import java.util.ArrayList;
import java.util.List;

/** Results for a terminal. */
final class TextReport {
    private TextReport() {}

    static List<String> lines(Results results, boolean details) {
        List<String> lines =
                new ArrayList<>(List.of(results.title(), results.machine().describe(), provenance(results)));
        lines.addAll(results.warnings());
        for (Section section : results.sections()) {
            lines.addAll(List.of("", section.title()));
            lines.addAll(table(TextTable.of(section)));
            lines.addAll(TextTable.notes(section));
            TextTable all = TextTable.details(section);
            if (details && !all.lines().isEmpty()) {
                lines.add("");
                lines.addAll(table(all));
            }
        }
        return lines;
    }

    static String provenance(Results results) {
        return "Started %s, and took %s s. Energy: %s."
                .formatted(
                        results.started(),
                        Numbers.plain(results.seconds()),
                        results.machine().energyMeasured() ? "by RAPL" : "not measured");
    }

    private static List<String> table(TextTable grid) {
        return Text.table(
                grid.headings().stream().map(TextTable.Heading::text).toList(),
                grid.lines().stream().map(TextTable.Line::cells).toList());
    }
}
