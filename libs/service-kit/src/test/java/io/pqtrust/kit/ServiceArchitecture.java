package io.pqtrust.kit;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** The arrows that every service keeps. */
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
    void its_faces_hold_no_sql() {
        noClasses()
                .that()
                .haveSimpleNameEndingWith("Api")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.springframework.jdbc..")
                .check(classes);
    }

    @Test
    void it_reads_the_time_from_its_clock() {
        noClasses().should().callMethod(Instant.class, "now").check(classes);
    }
}
