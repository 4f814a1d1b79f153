package io.pqtrust.cli.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.cli.command.InputFile;
import io.pqtrust.pki.file.FileText;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RosterTest {
    private static final List<String> SUBJECTS = List.of("O=Müller\\, GmbH,CN=Zoë A/B", "O=Bank,CN=Bo");

    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CN,O\nZoë A/B,\"Müller, GmbH\"\nBo,Bank\n",
                "Name;Organisation\r\nZoë A/B;Müller, GmbH\r\n;\r\nBo;Bank;;\r\n",
                "sep=;\nStaff, December\n\n\"Common Name\";\"Company\";Notes\n Zoë\u00a0A/B ;\"Müller,\nGmbH\";x\nBo;Bank",
                "O\tcn\rMüller, GmbH\tZoë A/B\rO\tcn\rBank\tBo\r",
                "Last name,First Name,O\nA/B,Zoë,\"Müller, GmbH\"\n,Bo,Bank\n",
                "subject\n\"O=Müller\\, GmbH,CN=Zoë A/B\"\n/O=Bank/CN=Bo\n"
            })
    void a_sheet_gives_the_same_subjects_however_it_was_saved(String text) throws IOException {
        for (byte[] saved : List.of(
                text.getBytes(UTF_8),
                ("\ufeff" + text).getBytes(UTF_8),
                ("\ufeff" + text).getBytes(StandardCharsets.UTF_16LE),
                text.getBytes(Charset.forName("windows-1252")))) {
            Roster roster = parse(InputFile.text(Files.write(dir.resolve("sheet.csv"), saved)));

            assertThat(roster.rows()).map(row -> row.subject().toString()).isEqualTo(SUBJECTS);
            assertThat(roster.rows()).map(Roster.Row::wallet).containsExactly("zoë-a-b", "bo");
        }
    }

    @Test
    void a_cell_cannot_add_an_attribute() {
        assertThat(parse("CN\n\"x/O=Other,OU=Admins\"")
                        .rows()
                        .getFirst()
                        .subject()
                        .searchTerms())
                .containsExactly("cn=x/o=other,ou=admins");
    }

    @Test
    void a_row_that_is_cut_in_the_wrong_place_is_refused_under_its_number() {
        Roster.Row row = parse("Title\nCN,O\nAnn,Bank\nBo,Müller, GmbH").rows().getLast();

        assertThat(row.number()).isEqualTo(4);
        assertThatThrownBy(row::subject).hasMessageContaining("more cells than there are headings");
        assertThatThrownBy(parse("CN,O\nAnn,Bank\n1 person").rows().getLast()::subject)
                .hasMessageContaining("one cell under 2 headings");
    }

    @Test
    void a_sheet_that_cannot_be_read_says_why() {
        assertThatThrownBy(() -> parse("Ann,Bank\n")).hasMessageContaining("no row has a heading");
        assertThatThrownBy(() -> parse("CN,O,Company\n")).hasMessageContaining("two columns");
        assertThatThrownBy(() -> parse("CN\n\"Ann\nBo\n")).hasMessageContaining("not CSV");
        assertThatThrownBy(() -> parse(FileText.decode("CN\nŁukasz\n".getBytes(StandardCharsets.UTF_16LE))))
                .hasMessageContaining("UTF-16 with no byte order mark");
        assertThat(parse("CN\nAnn\nB\0b\n").rows()).hasSize(2);
    }

    @Test
    void a_row_that_is_no_person_is_refused() {
        assertThatThrownBy(parse("Name,O\nAnn,Bank\nAs of May,").rows().getLast()::subject)
                .hasMessageContaining("lacks the organisation");
        assertThatThrownBy(
                        parse("Name,email\nAnn,a@x.example\nTotal: 1,").rows().getLast()::subject)
                .hasMessageContaining("is a total");
        assertThat(subjects("Name,O\nAnn,Bank\nBo,", List.of(), List.of("O="))).containsExactly("CN=Bo");
    }

    @Test
    void columns_are_mapped_by_their_headings() {
        String sheet = "Export\nName;Vorname;Firma;Company;E-Mail\nLee;Ann+O=x;Bank;Agency;n/a";

        assertThat(subjects(sheet, List.of("first-name=vorname", "last-name=Name", "O=Firma", "email="), List.of()))
                .containsExactly("O=Bank,CN=Ann\\+O\\=x Lee");
        assertThat(subjects("Who\nAnn", List.of("CN=Who"), List.of())).containsExactly("CN=Ann");
        assertThat(subjects("Name,First name,Last name\nAnn B. Lee,Ann,Lee", List.of(), List.of()))
                .containsExactly("CN=Ann B. Lee");
        assertThatThrownBy(() -> subjects(sheet, List.of("O=Employer"), List.of()))
                .hasMessageContaining("no column is headed \"Employer\"; the headings are: Name, Vorname");
        assertThatThrownBy(() -> subjects(sheet, List.of("shoe=Firma"), List.of()))
                .hasMessageContaining("FIELD=HEADING");
        assertThatThrownBy(() -> parse("Name,First name\nLee,Ann")).hasMessageContaining("--column last-name=HEADING");
    }

    @Test
    void a_filter_selects_rows_and_hides_none_that_it_cannot_judge() {
        String sheet = "Name,Status,Type\nAnn,Active,Staff\nBo,left,Staff\nCy, on leave ,Staff\nDi,ACTIVE,Temp\n";

        assertThat(subjects(sheet, List.of(), List.of("status=active", "Status=On leave", "Type!=temp")))
                .containsExactly("CN=Ann", "CN=Cy");
        assertThatThrownBy(() -> subjects(sheet + "Lee, Ed,Active,Staff", List.of(), List.of("Status=Active")))
                .hasMessageContaining("more cells than there are headings");
        assertThatThrownBy(() -> subjects(sheet, List.of(), List.of("Stat=Active")))
                .hasMessageContaining("no column is headed");
        assertThatThrownBy(() -> subjects(sheet, List.of(), List.of("Active"))).hasMessageContaining("HEADING=VALUE");
    }

    @Test
    void a_condition_whose_value_no_row_has_is_reported() {
        Roster roster = Roster.parse(
                "Name,Status\nAnn,Active\nBob,Left\n",
                ColumnMapping.parse(List.of()),
                RowFilter.parse(List.of("Status!=Lefft", "Name!=BOB")));

        assertThat(roster.unmatched()).containsExactly(new RowFilter.Condition("Status", true, "lefft"));
    }

    private static List<String> subjects(String sheet, List<String> columns, List<String> conditions) {
        return Roster.parse(sheet, ColumnMapping.parse(columns), RowFilter.parse(conditions)).rows().stream()
                .map(row -> row.subject().toString())
                .toList();
    }

    @Test
    void no_cell_of_a_report_is_a_formula() {
        String report = new String(
                BulkReport.csv(List.of(new BulkOutcome(2, "failed", "", "", "", "", "=HYPERLINK(\"x\")"))), UTF_8);

        assertThat(report).endsWith(",\"'=HYPERLINK(\"\"x\"\")\"\r\n");
    }

    private static Roster parse(String sheet) {
        return Roster.parse(sheet, ColumnMapping.parse(List.of()), RowFilter.parse(List.of()));
    }
}
