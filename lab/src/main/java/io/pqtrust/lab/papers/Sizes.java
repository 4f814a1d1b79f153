package io.pqtrust.lab.papers;

import static io.pqtrust.lab.papers.PaperTables.cell;
import static java.util.Objects.requireNonNull;

import io.pqtrust.lab.result.Column;
import io.pqtrust.lab.result.Results;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Section;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Holds each measured size against the papers'. A difference is explained only if ours is what the explanation expects. */
final class Sizes {
    static final String EQUAL = "equal";
    static final String UNEXPLAINED = "differs, and the reason is not known";

    private static final Map<String, String> QUANTITIES = Map.of(
            "publicKeyBytes", "public key",
            "privateKeyBytes", "private key",
            "signatureBytes", "signature",
            "ciphertextBytes", "ciphertext");
    private static final Section LAYOUT = Section.of(
            "sizes",
            "Sizes beside the papers'",
            List.of(
                    "From Xu's Tables 1, 2 and 5 to 7, Lee's Table 10.2 and Chikouche's Table 4, whose kB are taken as 1,024 bytes."),
            Column.bytes("bytes", "ours"),
            Column.bytes(Comparisons.PAPER + "bytes", "paper"));

    private Sizes() {}

    static Section of(Results results) {
        List<Map<String, String>> table = PaperTables.read("sizes");
        return LAYOUT.plus(Stream.of("signatures", "kems")
                .flatMap(id -> results.section(id).stream())
                .flatMap(section -> section.preferred().stream())
                .flatMap(row -> table.stream()
                        .filter(line ->
                                cell(line, "algorithm").equals(row.subject().name()))
                        .map(line -> compare(row, line)))
                .toList());
    }

    private static Row compare(Row row, Map<String, String> line) {
        double ours = row.value(cell(line, "quantity"));
        double theirs = PaperTables.number(line, "bytes");
        String verdict =
                ours == theirs ? EQUAL : isWithin(ours, cell(line, "ours")) ? cell(line, "reason") : UNEXPLAINED;
        return Row.measured(
                        row.subject(),
                        requireNonNull(QUANTITIES.get(cell(line, "quantity"))),
                        Map.of(),
                        Map.of("bytes", ours, Comparisons.PAPER + "bytes", theirs))
                .noting(cell(line, "paper") + ": " + verdict);
    }

    /** The expectation is empty, a number, or {@code LEAST-MOST}. */
    private static boolean isWithin(double size, String expected) {
        String[] ends = expected.split("-", -1);
        return !expected.isEmpty()
                && size >= Double.parseDouble(ends[0])
                && size <= Double.parseDouble(ends[ends.length - 1]);
    }
}
