package io.pqtrust.cli.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.OutputFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** The CSV file of a bulk run's outcomes. A repeated run replaces it, and keeps every code that may still be of use. */
final class BulkReport {
    private static final String HEADINGS = "\ufeffrow,outcome,subject,wallet,serial,code,error\r\n";
    private static final int COLUMNS = 7;

    private final OutputFile file;
    private final List<BulkOutcome> earlierCodes;

    private BulkReport(OutputFile file, List<BulkOutcome> earlierCodes) {
        this.file = file;
        this.earlierCodes = earlierCodes;
    }

    /** @param given the subjects who get a code in this run. A report with anyone else's code is another run's. */
    static BulkReport check(Path path, Set<String> given, Context context) {
        Set<String> cells = given.stream().map(BulkReport::asText).collect(Collectors.toSet());
        List<BulkOutcome> earlier = new ArrayList<>();
        OutputFile file = OutputFile.checkRevisable(path, context, content -> {
            Optional<List<BulkOutcome>> codes =
                    codesIn(content).filter(rows -> rows.stream().allMatch(row -> cells.contains(row.subject())));
            codes.ifPresent(earlier::addAll);
            return codes.isPresent();
        });
        return new BulkReport(file, earlier);
    }

    /** An earlier code that this run neither gave again nor found spent follows the rows, as {@code earlier}. */
    void write(List<BulkOutcome> outcomes) {
        Set<String> given = outcomes.stream().map(BulkOutcome::code).collect(Collectors.toSet());
        Set<String> enrolled = outcomes.stream()
                .filter(each -> !each.serial().isEmpty())
                .map(each -> asText(each.subject()))
                .collect(Collectors.toSet());
        Stream<BulkOutcome> kept = earlierCodes.stream()
                .filter(each -> !given.contains(each.code()) && !enrolled.contains(each.subject()));
        file.writeSecret(csv(Stream.concat(outcomes.stream(), kept).toList()));
    }

    /** With the byte order mark by which a spreadsheet knows UTF-8. */
    static byte[] csv(List<BulkOutcome> outcomes) {
        return outcomes.stream()
                .map(BulkReport::line)
                .collect(Collectors.joining("\r\n", HEADINGS, "\r\n"))
                .getBytes(UTF_8);
    }

    /** The rows that have a code. Empty unless all of the content is a report. */
    private static Optional<List<BulkOutcome>> codesIn(byte[] content) {
        String text = new String(content, UTF_8);
        if (!text.startsWith(HEADINGS)) {
            return Optional.empty();
        }
        try (CSVParser rows = CSVParser.parse(text.substring(HEADINGS.length()), CSVFormat.EXCEL)) {
            List<BulkOutcome> codes = new ArrayList<>();
            for (CSVRecord row : rows) {
                if (row.size() != COLUMNS) {
                    return Optional.empty();
                }
                long number = Long.parseLong(row.get(0));
                if (!row.get(5).isEmpty()) {
                    codes.add(new BulkOutcome(number, "earlier", row.get(2), "", "", row.get(5), ""));
                }
            }
            return Optional.of(codes);
        } catch (IOException | UncheckedIOException | NumberFormatException notAReport) {
            return Optional.empty();
        }
    }

    private static String line(BulkOutcome each) {
        return CSVFormat.EXCEL.format(Stream.of(
                        String.valueOf(each.row()),
                        each.outcome(),
                        each.subject(),
                        each.wallet(),
                        each.serial(),
                        each.code(),
                        each.error())
                .map(BulkReport::asText)
                .toArray());
    }

    /** A spreadsheet would run a cell that starts like a formula. */
    private static String asText(String cell) {
        return cell.matches("(?s)[=+\\-@\\t\\r].*") ? "'" + cell : cell;
    }
}
