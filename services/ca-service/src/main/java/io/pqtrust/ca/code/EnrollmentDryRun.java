package io.pqtrust.ca.code;

import io.pqtrust.api.ca.v1.CheckEnrollmentRequest;
import io.pqtrust.api.ca.v1.CheckEnrollmentResponse;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.ca.issuance.KemIssuance;
import io.pqtrust.ca.issuer.IssuerSnapshot;
import io.pqtrust.ca.store.ValidityLimit;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.kit.call.CallContext;
import org.springframework.stereotype.Component;

/** Makes the checks of an enrolment, with the code that an enrolment runs, and stops before anything is signed or stored. */
@Component
final class EnrollmentDryRun {
    private final CodeCreation creation;
    private final KemIssuance kems;

    EnrollmentDryRun(CodeCreation creation, KemIssuance kems) {
        this.creation = creation;
        this.kems = kems;
    }

    CheckEnrollmentResponse check(CheckEnrollmentRequest request, CallContext call) {
        CodeCreation.Checked checked = creation.check(request.getTerms(), call);
        IssuerSnapshot issuer = checked.issuer();
        if (!request.getSignatureAlgorithm().isEmpty()) {
            issuer.requireAllowed(checked.template().profile(), Catalogue.named(request.getSignatureAlgorithm()));
        }
        if (!request.getKemAlgorithm().isEmpty()) {
            kems.requireAllowed(issuer, Catalogue.named(request.getKemAlgorithm()), call);
        }
        var response = CheckEnrollmentResponse.newBuilder();
        checked.earlier()
                .filter(EnrollmentCode::hasSerial)
                .map(EnrollmentCode::getSerial)
                .ifPresent(response::setSerial);
        ValidityLimit.of(issuer.path())
                .warning(issuer.notBefore().plus(checked.template().validity()))
                .ifPresent(response::addWarnings);
        return response.build();
    }
}
