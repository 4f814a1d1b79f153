package io.pqtrust.lab.report;

import io.pqtrust.cli.command.Table;
import io.pqtrust.lab.result.Results;
import io.pqtrust.lab.result.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Results for a terminal. */
final class TextReport {
    private TextReport() {}

    static List<String> lines(Results results, boolean details) {
        List<String> lines =
                new ArrayList<>(List.of(results.title(), results.machine().describe(), provenance(results)));
        lines.addAll(results.warnings());
        for (Section section : results.sections()) {
            lines.addAll(List.of("", section.title()));
            table(TextTable.of(section)).forEach(lines::add);
            lines.addAll(TextTable.notes(section));
            TextTable all = TextTable.details(section);
            if (details && !all.lines().isEmpty()) {
                lines.add("");
                table(all).forEach(lines::add);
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

    private static Table<TextTable.Line> table(TextTable grid) {
        var table = new Table<>(grid.lines());
        IntStream.range(0, grid.headings().size())
                .forEach(at -> table.column(
                        grid.headings().get(at).text(), line -> line.cells().get(at)));
        return table;
    }
}
