package io.pqtrust.cli.bulk;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemException;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.fuzz.Target;
import io.pqtrust.pki.file.FileText;
import java.util.List;

/** The CSV of a bulk enrolment. This class is in its reader's package, because that is not public. */
public final class RosterTarget {
    private RosterTarget() {}

    public static Target target() {
        return new Target(
                "roster",
                Target.texts(
                        "Staff\r\nname;O;email;notes\r\nZoë;\"Müller; GmbH\";z@a.example;\"a\nb\"\r\n;;;\r\n",
                        "subject,wallet,sig\n\"CN=Alice,O=Bank A\",alice,ML-DSA-44\n"),
                List.of(Failure.class, ProblemException.class),
                input -> Roster.parse(
                                FileText.decode(input), ColumnMapping.parse(List.of()), RowFilter.parse(List.of()))
                        .rows()
                        .forEach(row -> assertThat(row.wallet() + row.subject()).isNotEmpty()));
    }
}
