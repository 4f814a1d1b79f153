package io.pqtrust.kit;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** The dependency rules that every service follows. */
public abstract class ServiceArchitecture {
    protected final JavaClasses classes;
    private final String base;

    protected ServiceArchitecture(Class<?> application) {
        base = application.getPackageName();
        classes = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages(base);
    }

    @Test
    void its_packages_form_no_cycle() {
        slices().matching(base + ".(*)..").should().beFreeOfCycles().check(classes);
    }

    @Test
    void it_reaches_other_services_only_through_the_kits_topics() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.pqtrust.client..",
                        "org.apache.kafka..",
                        "org.springframework.kafka..",
                        "java.net.http..",
                        "org.springframework.web.client..")
                .check(classes);
    }

    @Test
    void its_api_classes_hold_no_sql() {
        noClasses()
                .that()
                .haveSimpleNameEndingWith("Api")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.springframework.jdbc..")
                .check(classes);
    }

    @Test
    void each_table_is_written_by_one_class_and_the_kits_by_none() throws IOException {
        assertThat(SqlWrites.byTable()).isNotEmpty().allSatisfy((table, classes) -> {
            assertThat(classes).as(table).hasSize(1);
            assertThat(table).as("written by %s", classes).doesNotStartWith("kit.");
        });
    }

    @Test
    void it_reads_the_time_from_its_clock() {
        noClasses().should().callMethod(Instant.class, "now").check(classes);
    }
}
