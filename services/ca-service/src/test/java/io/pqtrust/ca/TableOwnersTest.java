package io.pqtrust.ca;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** One class writes and locks each table. Others may read it only in the joins that are listed here. */
class TableOwnersTest {
    private static final Pattern DECLARED = Pattern.compile("CREATE (?:TABLE|VIEW) (\\w+)");
    private static final Pattern LITERAL =
            Pattern.compile("\"\"\".*?\"\"\"|\"(?:\\\\.|[^\"\\\\\n])*+\"", Pattern.DOTALL);

    private static final Map<String, String> OWNERS = Map.ofEntries(
            entry("audit_head", "AuditHeadStore"),
            entry("audit_head_requests", "AuditHeadStore"),
            entry("barred_keys", "BarredKeys"),
            entry("blocked", "StatusStore"),
            entry("certificates", "CertificateStore"),
            entry("codes", "CodeStore"),
            entry("crls", "Crls"),
            entry("custody", "CustodyKeyStore"),
            entry("digest_batches", "BatchStore"),
            entry("findings", "RestoreFindings"),
            entry("issuer_keys", "IssuerKeyStore"),
            entry("issuers", "Issuers"),
            entry("kem_challenges", "KemChallenges"),
            entry("newest_records", "NewestRecords"),
            entry("outside_certificates", "CertificateStore"),
            entry("profiles", "Profiles"),
            entry("receipt_keys", "ReceiptKeys"),
            entry("recoveries", "RestoreFindings"),
            entry("searchable_certificates", "CertificateSearch"),
            entry("standing", "RestoreState"),
            entry("statuses", "StatusStore"));

    /** Queries that must be one statement: the indexes, the auditor's raw rows, and joins of a class's own table. */
    private static final Map<String, List<String>> READERS = Map.of(
            "certificates",
            List.of(
                    "CertificateSearch",
                    "KeyIndex",
                    "Inventory",
                    "BarredKeys",
                    "Crls",
                    "IssuerKeyStore",
                    "ReceiptKeys",
                    "RestoreFindings",
                    "Signers"),
            "searchable_certificates",
            List.of("KeyIndex", "SubjectIndex"),
            "statuses",
            List.of("Inventory", "BarredKeys", "CertificateStore", "CodeStore", "RestoreFindings"),
            "blocked",
            List.of("CertificateSearch", "Crls", "ReceiptKeys", "RestoreFindings"),
            "digest_batches",
            List.of("Inventory"),
            "outside_certificates",
            List.of("Inventory"));

    @Test
    void every_table_has_an_owner() throws IOException {
        assertThat(read("resources/db/migration").values().stream()
                        .flatMap(sql -> DECLARED.matcher(sql).results())
                        .map(table -> table.group(1)))
                .containsExactlyInAnyOrderElementsOf(OWNERS.keySet());
    }

    @Test
    void only_its_owner_writes_or_locks_a_table() throws IOException {
        Map<String, String> sources = read("java");
        OWNERS.forEach((table, owner) -> assertThat(using(
                        sources,
                        "(INTO|UPDATE|DELETE FROM) %1$s\\b|FROM %1$s\\b.*\\bFOR (NO KEY )?UPDATE".formatted(table)))
                .as(table)
                .isSubsetOf(owner));
    }

    @Test
    void only_the_listed_classes_read_a_table_of_another() throws IOException {
        Map<String, String> sources = read("java");
        OWNERS.forEach((table, owner) -> assertThat(using(sources, "(FROM|JOIN) " + table + "\\b"))
                .as(table)
                .filteredOn(reader -> !reader.equals(owner))
                .containsExactlyInAnyOrderElementsOf(READERS.getOrDefault(table, List.of())));
    }

    /** The classes with a string literal that matches. */
    private static List<String> using(Map<String, String> sources, String sql) {
        Pattern pattern = Pattern.compile(sql, Pattern.DOTALL);
        return sources.keySet().stream()
                .filter(name -> LITERAL.matcher(sources.get(name))
                        .results()
                        .anyMatch(literal -> pattern.matcher(literal.group()).find()))
                .toList();
    }

    private static Map<String, String> read(String directory) throws IOException {
        Map<String, String> texts = new HashMap<>();
        try (Stream<Path> paths = Files.walk(Path.of("src/main", directory))) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                texts.put(file.getFileName().toString().replace(".java", ""), Files.readString(file));
            }
        }
        return texts;
    }
}
