package io.pqtrust.cli.bulk;

import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.pki.x509.Name;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What became of one row of a bulk run. What does not apply is empty. */
record BulkOutcome(long row, String outcome, String subject, String wallet, String serial, String code, String error) {
    static BulkOutcome failure(Roster.Row row, String subject, @Nullable Throwable cause) {
        String error = String.valueOf(
                cause instanceof RuntimeException known ? Failure.of(known).getMessage() : cause);
        return new BulkOutcome(row.number(), "failed", subject, "", "", "", error);
    }

    static BulkOutcome ofCode(Roster.Row row, String outcome, Name subject, String serial, String code) {
        return new BulkOutcome(row.number(), outcome, subject.toString(), "", serial, code, "");
    }

    boolean failed() {
        return !error.isEmpty();
    }

    BulkOutcome withoutCode() {
        return new BulkOutcome(row, outcome, subject, wallet, serial, "", error);
    }

    Fields fields() {
        return Fields.of("row", row)
                .and("outcome", outcome)
                .and("subject", subject)
                .and("wallet", wallet)
                .and("serial", serial)
                .and("code", code)
                .and("error", error);
    }

    String detail() {
        return Stream.of(wallet, serial, code, error)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("  "));
    }

    /** Leaves out the code. */
    @Override
    public String toString() {
        return "row " + row + ": " + outcome;
    }
}
