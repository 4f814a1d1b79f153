package io.pqtrust.kit;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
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

    /** The one exception: key operations start inside libraries, which know nothing of calls. */
    @Test
    void a_calls_state_is_passed_as_an_argument() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(KeyOperationScheduler.class)
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(ScopedValue.class, ThreadLocal.class)
                .check(new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackagesOf(ServiceKit.class));
    }
}
