package io.pqtrust.cli.bulk;

import io.pqtrust.cli.bulk.Roster.Column;
import io.pqtrust.cli.command.Failure;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds what each column of a sheet holds.
 *
 * @param chosen the headings that the user has named, which go before the usual ones. An empty one stands for no column
 */
record ColumnMapping(Map<Column, String> chosen) {
    /** Reads entries such as {@code O=Employer}. */
    static ColumnMapping parse(List<String> entries) {
        Map<Column, String> chosen = new EnumMap<>(Column.class);
        for (String entry : entries) {
            String[] sides = entry.split("=", 2);
            Column column = Column.headed(sides[0])
                    .filter(_ -> sides.length == 2)
                    .orElseThrow(
                            () -> Failure.usage("write --column \"%s\" as FIELD=HEADING, where the field is one of %s"
                                    .formatted(entry, Arrays.toString(Column.values()))));
            if (chosen.put(column, sides[1].strip()) != null) {
                throw Failure.usage("--column gives the " + column + " twice");
            }
        }
        return new ColumnMapping(chosen);
    }

    /** How much these cells look like the headings: how many are known, or 0 if none names the person. */
    long score(List<String> cells) {
        List<Column> found = cells.stream().flatMap(this::meanings).toList();
        return Stream.of(Column.SUBJECT, Column.CN, Column.NAME, Column.FIRST_NAME, Column.LAST_NAME)
                        .anyMatch(found::contains)
                ? found.size()
                : 0;
    }

    /** The place of each column that is used. */
    Map<Column, Integer> locate(List<String> headings) {
        chosen.values().stream().filter(heading -> !heading.isEmpty()).forEach(heading -> indexOf(heading, headings));
        Map<Column, Integer> columns = new EnumMap<>(Column.class);
        for (int index = 0; index < headings.size(); index++) {
            for (Column column : meanings(headings.get(index)).toList()) {
                if (columns.put(column, index) != null) {
                    throw Failure.usage("two columns give the %s, one of them \"%s\"; choose with --column %s=HEADING"
                            .formatted(column, headings.get(index), column));
                }
            }
        }
        dropOverridden(columns, headings);
        return columns;
    }

    /** A subject goes before its attributes, and a whole name before its halves, unless the user has chosen otherwise. */
    private void dropOverridden(Map<Column, Integer> columns, List<String> headings) {
        List<Column> halves = Stream.of(Column.FIRST_NAME, Column.LAST_NAME)
                .filter(columns::containsKey)
                .toList();
        boolean halvesChosen = halves.stream().anyMatch(chosen::containsKey);
        if (halvesChosen) {
            Stream.of(Column.SUBJECT, Column.CN, Column.NAME)
                    .filter(whole -> !chosen.containsKey(whole))
                    .forEach(columns::remove);
        }
        if (columns.containsKey(Column.SUBJECT)) {
            columns.keySet().removeAll(Column.ATTRIBUTES);
        } else if (halves.size() == 1 && !columns.containsKey(Column.CN) && !chosen.containsKey(Column.NAME)) {
            // Beside "First name", a column headed "Name" may hold the last name or the whole.
            throw Failure.usage(("\"%s\" holds half a name; give the other half's column with --column %s=HEADING,"
                            + " or the whole name's with --column CN=HEADING")
                    .formatted(
                            headings.get(columns.getOrDefault(halves.getFirst(), 0)),
                            halves.contains(Column.FIRST_NAME) ? Column.LAST_NAME : Column.FIRST_NAME));
        }
        if (Stream.of(Column.SUBJECT, Column.CN, Column.NAME).anyMatch(columns::containsKey)) {
            halves.forEach(columns::remove);
        }
    }

    private Stream<Column> meanings(String heading) {
        List<Column> given = chosen.keySet().stream()
                .filter(column -> !heading.isEmpty() && folded(heading).equals(folded(chosen.getOrDefault(column, ""))))
                .toList();
        return given.isEmpty()
                ? Column.headed(heading).filter(column -> !chosen.containsKey(column)).stream()
                : given.stream();
    }

    /** The place of the one column with this heading. */
    static int indexOf(String heading, List<String> headings) {
        int[] found = IntStream.range(0, headings.size())
                .filter(index -> folded(headings.get(index)).equals(folded(heading)))
                .toArray();
        if (found.length != 1) {
            throw Failure.usage("%s column is headed \"%s\"; the headings are: %s"
                    .formatted(found.length == 0 ? "no" : "more than one", heading, String.join(", ", headings)));
        }
        return found[0];
    }

    /** A heading without its case, spaces and punctuation, unless it is nothing else. */
    static String folded(String heading) {
        String letters = Roster.clean(heading).toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
        return letters.isEmpty() ? heading : letters;
    }
}
