package io.pqtrust.cli.bulk;

import io.pqtrust.cli.command.Failure;
import io.pqtrust.pki.x509.Name;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Selects a sheet's rows. Several values for one heading are alternatives; apart from that, every condition must hold. */
record RowFilter(List<Condition> conditions) {
    private static final Pattern CONDITION = Pattern.compile("([^=]+?)(!?)=(.*)", Pattern.DOTALL);

    record Condition(String heading, boolean negated, String value) {}

    /** Reads conditions such as {@code Status=Active} and {@code Type!=Contractor}. */
    static RowFilter parse(List<String> texts) {
        return new RowFilter(texts.stream().map(RowFilter::condition).toList());
    }

    private static Condition condition(String text) {
        Matcher parts = CONDITION.matcher(text);
        if (!parts.matches()) {
            throw Failure.usage("write --where \"" + text + "\" as HEADING=VALUE or HEADING!=VALUE");
        }
        return new Condition(
                parts.group(1).strip(), !parts.group(2).isEmpty(), Name.folded(Roster.clean(parts.group(3))));
    }

    /** The places of the columns that it reads. */
    Set<Integer> columns(List<String> headings) {
        return byColumn(headings).keySet();
    }

    /** The test for a row's cells under these headings. */
    Predicate<List<String>> under(List<String> headings) {
        Map<Integer, List<Condition>> byColumn = byColumn(headings);
        return cells ->
                byColumn.entrySet().stream().allMatch(column -> admit(column.getValue(), cell(cells, column.getKey())));
    }

    /** The conditions whose value is in none of these rows. A misspelt exclusion would otherwise pass unnoticed. */
    List<Condition> unmatched(List<String> headings, List<List<String>> rows) {
        return conditions.stream()
                .filter(each -> {
                    int column = ColumnMapping.indexOf(each.heading(), headings);
                    return rows.stream().noneMatch(cells -> cell(cells, column).equals(each.value()));
                })
                .toList();
    }

    private static String cell(List<String> cells, int column) {
        return column < cells.size() ? Name.folded(cells.get(column)) : "";
    }

    private Map<Integer, List<Condition>> byColumn(List<String> headings) {
        return conditions.stream()
                .collect(Collectors.groupingBy(each -> ColumnMapping.indexOf(each.heading(), headings)));
    }

    private static boolean admit(List<Condition> conditions, String cell) {
        List<Condition> met =
                conditions.stream().filter(each -> each.value().equals(cell)).toList();
        return met.isEmpty()
                ? conditions.stream().allMatch(Condition::negated)
                : met.stream().noneMatch(Condition::negated);
    }
}
