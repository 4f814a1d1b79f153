package io.pqtrust.kit;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.database.Revisions;
import io.pqtrust.kit.pipeline.KeyOperationScheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final Pattern WRITE = Pattern.compile("(?:INSERT INTO|UPDATE|DELETE FROM|TRUNCATE)\\s+(kit\\.\\w+)");

    @Test
    void each_table_is_written_by_one_class() throws IOException {
        Map<String, Set<String>> writers = new TreeMap<>();
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                WRITE.matcher(Files.readString(file))
                        .results()
                        .forEach(write -> writers.computeIfAbsent(write.group(1), _ -> new TreeSet<>())
                                .add(file.getFileName().toString()));
            }
        }

        assertThat(writers)
                .containsKey("kit.outbox")
                .allSatisfy((table, classes) -> assertThat(classes).as(table).hasSize(1));
    }

    /** Key operations start inside libraries, and pending writes and revisions follow the thread as a transaction does. */
    @Test
    void a_calls_state_is_passed_as_an_argument() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(KeyOperationScheduler.class, GroupCommit.class, Revisions.class)
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(ScopedValue.class, ThreadLocal.class)
                .check(new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackagesOf(ServiceKit.class));
    }
}
