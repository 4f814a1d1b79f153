package io.pqtrust.kit;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.database.Revisions;
import io.pqtrust.kit.pipeline.KeyOperationScheduler;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    @Test
    void each_table_is_written_by_one_class() throws IOException {
        assertThat(SqlWrites.byTable())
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
