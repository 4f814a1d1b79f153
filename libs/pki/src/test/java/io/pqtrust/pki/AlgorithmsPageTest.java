package io.pqtrust.pki;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ca.v1.AlgorithmEntry;
import io.pqtrust.crypto.Catalogue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AlgorithmsPageTest {
    @Test
    void the_manual_shows_the_catalogue() throws IOException {
        Path checkout = Path.of(System.getProperty("pqtrust.checkout"));
        String table = Catalogue.all().stream()
                .map(row -> {
                    AlgorithmEntry entry = AlgorithmEntries.of(row).build();
                    return Stream.of(
                                    row.name(),
                                    entry.getKind(),
                                    entry.getStatus(),
                                    row.level() == 0 ? "" : row.level(),
                                    row.publicKeyBytes(),
                                    row.outputBytes(),
                                    row.oid())
                            .map(String::valueOf)
                            .collect(Collectors.joining(" | ", "| ", " |\n"));
                })
                .collect(Collectors.joining(
                        "",
                        "| Name | Kind | Status | Level | Public key | Output | OID |\n|---|---|---|---|---|---|---|\n",
                        ""));
        Path expected = Files.writeString(checkout.resolve("libs/pki/target/algorithms-table.md"), table);

        assertThat(Files.readString(checkout.resolve("docs/reference/algorithms.md"))
                        .endsWith(table))
                .as("docs/reference/algorithms.md ends with the table in %s", expected)
                .isTrue();
    }
}
