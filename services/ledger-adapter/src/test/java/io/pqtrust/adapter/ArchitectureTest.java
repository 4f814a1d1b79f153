package io.pqtrust.adapter;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import io.pqtrust.kit.ServiceArchitecture;
import org.junit.jupiter.api.Test;

class ArchitectureTest extends ServiceArchitecture {
    ArchitectureTest() {
        super(LedgerAdapter.class);
    }

    @Test
    void only_its_fabric_package_knows_fabric() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..adapter.fabric")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.hyperledger..", "..adapter.fabric")
                .check(classes);
    }
}
