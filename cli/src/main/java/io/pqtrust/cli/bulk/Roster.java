package io.pqtrust.cli.bulk;

import io.pqtrust.cli.command.Failure;
import io.pqtrust.client.wallet.Wallets;
import io.pqtrust.pki.x509.Name;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * People to enrol, from a CSV file as a spreadsheet saves it.
 *
 * @param filteredOut how many rows the filter left out
 * @param unmatched the filter's conditions whose value no row has
 */
record Roster(List<Row> rows, List<String> ignoredColumns, int filteredOut, List<RowFilter.Condition> unmatched) {
    private static final Pattern TOTAL = Pattern.compile("(?i)(?:grand |sub-?)?totals?[ :=]*+\\d*+");
    private static final int MAX_LINES = 100_000;
    private static final int MAX_CELLS = 1_000_000;
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');

    /** What a column may hold, with the headings that mean it. The attributes are in the order of a subject. */
    enum Column {
        SUBJECT("subject", "dn", "subjectdn", "distinguishedname"),
        C("c", "country"),
        ST("st", "state", "province"),
        L("l", "locality", "city"),
        O("o", "org", "organisation", "organization", "company"),
        OU("ou", "unit", "department", "organisationalunit", "organizationalunit"),
        CN("cn", "commonname", "fullname"),
        E("e", "email", "emailaddress"),
        NAME("name"),
        FIRST_NAME("firstname", "givenname", "forename"),
        LAST_NAME("lastname", "surname", "familyname"),
        WALLET("wallet"),
        PROFILE("profile"),
        ISSUER("issuer"),
        SIG("sig", "signature"),
        KEM("kem");

        static final Set<Column> ATTRIBUTES = EnumSet.range(C, E);

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        private final List<String> headings;

        Column(String... headings) {
            this.headings = List.of(headings);
        }

        static Optional<Column> headed(String text) {
            String folded = ColumnMapping.folded(text);
            return Arrays.stream(values())
                    .filter(column -> column.headings.contains(folded))
                    .findFirst();
        }

        /** As {@code --column} takes it. */
        @Override
        public String toString() {
            return ATTRIBUTES.contains(this)
                    ? name()
                    : name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /**
     * One person.
     *
     * @param number as the spreadsheet shows it
     * @param fault why it cannot be taken for a person, or empty
     */
    record Row(long number, Map<Column, String> cells, String fault) {
        String get(Column column) {
            return cells.getOrDefault(column, "");
        }

        /** A column headed "name" is the CN if nothing else gives one, and otherwise the wallet's name. */
        Name subject() {
            if (!fault.isEmpty()) {
                throw Failure.usage(fault);
            }
            if (cells.containsKey(Column.SUBJECT)) {
                return Name.parse(get(Column.SUBJECT));
            }
            Map<Column, String> attributes = new EnumMap<>(cells);
            String common = cells.getOrDefault(
                    Column.CN,
                    cells.getOrDefault(Column.NAME, (get(Column.FIRST_NAME) + " " + get(Column.LAST_NAME)).strip()));
            if (common.isEmpty()) {
                throw Failure.usage("the row names nobody");
            }
            if (TOTAL.matcher(common).matches()) {
                throw Failure.usage("\"" + common + "\" is a total, not a person; remove the row");
            }
            attributes.put(Column.CN, common);
            return Name.parse(attributes.entrySet().stream()
                    .filter(cell -> Column.ATTRIBUTES.contains(cell.getKey())
                            && !cell.getValue().isEmpty())
                    .map(cell -> "/" + cell.getKey() + "=" + cell.getValue().replaceAll("[\\\\/=]", "\\\\$0"))
                    .collect(Collectors.joining()));
        }

        String wallet() {
            if (!get(Column.WALLET).isEmpty()) {
                return get(Column.WALLET);
            }
            return Wallets.nameFor(
                    get(Column.NAME).isEmpty() ? subject().commonName().orElse("") : get(Column.NAME));
        }
    }

    /** Takes the separator under which the most headings are known, and skips whatever stands above them. */
    static Roster parse(String text, ColumnMapping mapping, RowFilter filter) {
        if (text.lines().count() > MAX_LINES
                || text.chars().filter(next -> SEPARATORS.contains((char) next)).count() > MAX_CELLS) {
            throw Failure.usage(
                    "the file has more than " + MAX_LINES + " lines or " + MAX_CELLS + " separators; split it");
        }
        if (text.chars().limit(2).anyMatch(next -> next == 0)) {
            throw Failure.usage(
                    "the file is not text, or is UTF-16 with no byte order mark; save the sheet as CSV in UTF-8");
        }
        record Reading(char separator, int row, long known) {}
        Reading best = SEPARATORS.stream()
                .flatMap(separator -> {
                    List<CSVRecord> top = records(text, separator, 50);
                    return IntStream.range(0, top.size())
                            .mapToObj(row -> new Reading(separator, row, mapping.score(cells(top.get(row)))));
                })
                .filter(reading -> reading.known() > 0)
                .max(Comparator.comparingLong(Reading::known))
                .orElseThrow(() -> Failure.usage(
                        "no row has a heading such as subject, CN, name or last name%s; save the sheet as CSV with headings, and name any others with --column CN=HEADING"
                                .formatted(
                                        mapping.chosen().isEmpty() ? "" : ", nor one that --column gives for these")));
        List<CSVRecord> all = records(text, best.separator(), Integer.MAX_VALUE);
        List<String> headings = cells(all.get(best.row()));
        Map<Column, Integer> columns = mapping.locate(headings);
        Predicate<List<String>> selected = filter.under(headings);
        List<CSVRecord> filled = all.stream()
                .skip(best.row() + 1L)
                .filter(record -> !isBlank(record, 0) && !cells(record).equals(headings))
                .toList();
        // The filter cannot judge a row whose cells are out of place, so that one is reported.
        List<Row> rows = filled.stream()
                .filter(record -> selected.test(cells(record))
                        || !fault(record, headings.size()).isEmpty())
                .map(record -> row(record, columns, headings.size()))
                .toList();
        Set<Integer> filtered = filter.columns(headings);
        return new Roster(
                demandingOrganisation(rows),
                IntStream.range(0, headings.size())
                        .filter(index -> !columns.containsValue(index)
                                && !filtered.contains(index)
                                && !headings.get(index).isEmpty())
                        .mapToObj(headings::get)
                        .toList(),
                filled.size() - rows.size(),
                filter.unmatched(headings, filled.stream().map(Roster::cells).toList()));
    }

    /**
     * A row that lacks the organisation which others have is a total, a note or a mistake, and its user would belong to
     * no member.
     */
    private static List<Row> demandingOrganisation(List<Row> rows) {
        if (rows.stream()
                .allMatch(row -> row.get(Column.O).isEmpty() || !row.fault().isEmpty())) {
            return rows;
        }
        String fault =
                "the row lacks the organisation that others have; fill it in, remove the row, or enrol such rows by themselves with --where";
        return rows.stream()
                .map(row -> row.get(Column.O).isEmpty() && row.fault().isEmpty()
                        ? new Row(row.number(), row.cells(), fault)
                        : row)
                .toList();
    }

    private static List<String> cells(CSVRecord record) {
        return record.stream().map(Roster::clean).toList();
    }

    private static Row row(CSVRecord record, Map<Column, Integer> columns, int width) {
        Map<Column, String> cells = new EnumMap<>(Column.class);
        columns.forEach((column, index) -> cells.put(column, index < record.size() ? clean(record.get(index)) : ""));
        return new Row(record.getRecordNumber(), cells, fault(record, width));
    }

    private static String fault(CSVRecord record, int width) {
        if (!isBlank(record, width)) {
            return "the row has more cells than there are headings; put a value that holds the separator in quotes";
        }
        // Such as a total or a note below the table, which must not become a user.
        return record.size() == 1 && width > 1
                ? "the row has one cell under " + width + " headings; add its separators, or remove it"
                : "";
    }

    private static boolean isBlank(CSVRecord record, int from) {
        return record.stream().skip(from).allMatch(cell -> clean(cell).isEmpty());
    }

    static String clean(String cell) {
        return Normalizer.normalize(cell, Normalizer.Form.NFC)
                .replaceAll("[\\u200b\\ufeff\\x00\\x1a]", "")
                .replaceAll("[\\s\\h]+", " ")
                .strip();
    }

    /** When sampling the first rows, an unclosed quote is ignored, since the separator may be the wrong one. */
    private static List<CSVRecord> records(String text, char separator, int most) {
        CSVFormat format = CSVFormat.EXCEL
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(true)
                .setLenientEof(most < Integer.MAX_VALUE)
                .get();
        try (CSVParser parser = CSVParser.parse(text, format)) {
            return parser.stream().limit(most).toList();
        } catch (IOException | UncheckedIOException e) {
            throw Failure.usage("the file is not CSV: "
                    + Objects.requireNonNullElse(e.getCause(), e).getMessage());
        }
    }
}
