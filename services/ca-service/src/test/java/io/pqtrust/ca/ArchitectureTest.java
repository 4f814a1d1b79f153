package io.pqtrust.ca;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.ca.issuer.PreparedCertificate;
import io.pqtrust.kit.ServiceArchitecture;
import io.pqtrust.pki.x509.CertificateDraft;
import org.junit.jupiter.api.Test;

class ArchitectureTest extends ServiceArchitecture {
    ArchitectureTest() {
        super(CaService.class);
    }

    @Test
    void an_issuer_signs_only_what_was_prepared() {
        // A root signs itself, and a delegated user in custody signs with the user's own key.
        assertThat(classes.get(PreparedCertificate.class).getConstructorCallsToSelf())
                .map(call -> call.getOriginOwner().getSimpleName())
                .containsOnly("IssuerSnapshot");
        assertThat(classes.stream()
                        .flatMap(type -> type.getMethodCallsFromSelf().stream())
                        .filter(call -> call.getTargetOwner().isEquivalentTo(CertificateDraft.class)
                                && call.getName().matches("sign|selfSign"))
                        .map(call -> call.getOriginOwner().getSimpleName() + "."
                                + call.getOrigin().getName()))
                .containsExactlyInAnyOrder(
                        "PreparedCertificate.sign", "IssuerKeyFactory.root", "KemIssuance.issueDelegated");
    }

    @Test
    void issuance_knows_no_wire_message() {
        noClasses()
                .that()
                .resideInAPackage("..issuance..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("io\\.pqtrust\\.api\\..*(Request|Response)")
                .check(classes);
    }
}
