package io.pqtrust.ca.code;

import io.pqtrust.api.ca.v1.CheckEnrollmentRequest;
import io.pqtrust.api.ca.v1.CheckEnrollmentResponse;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.ca.issuance.CertificateTemplate;
import io.pqtrust.ca.issuance.Issuance;
import io.pqtrust.ca.issuance.KemIssuance;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.ValidityLimit;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.kit.auth.Caller;
import java.time.Clock;
import org.springframework.stereotype.Component;

/** Makes the checks of an enrolment, with the code that an enrolment runs, and stops before anything is signed or stored. */
@Component
final class EnrollmentDryRun {
    private final Codes codes;
    private final Issuance issuance;
    private final KemIssuance kems;
    private final Issuers issuers;
    private final CaRegistry registry;
    private final Clock clock;

    EnrollmentDryRun(
            Codes codes, Issuance issuance, KemIssuance kems, Issuers issuers, CaRegistry registry, Clock clock) {
        this.codes = codes;
        this.issuance = issuance;
        this.kems = kems;
        this.issuers = issuers;
        this.registry = registry;
        this.clock = clock;
    }

    CheckEnrollmentResponse check(CheckEnrollmentRequest request, Caller caller) {
        Codes.Checked checked = codes.check(request.getTerms(), caller);
        CertificateTemplate terms = checked.terms();
        IssuerKey issuer = issuers.active(terms.issuer());
        if (!request.getSignatureAlgorithm().isEmpty()) {
            issuance.requireIssuable(terms, Catalogue.named(request.getSignatureAlgorithm()));
        }
        if (!request.getKemAlgorithm().isEmpty()) {
            kems.requireIssuable(issuer, Catalogue.named(request.getKemAlgorithm()));
        }
        var response = CheckEnrollmentResponse.newBuilder();
        checked.earlier()
                .filter(EnrollmentCode::hasSerial)
                .map(EnrollmentCode::getSerial)
                .ifPresent(response::setSerial);
        ValidityLimit.of(registry.path(issuer.registration()))
                .warning(clock.instant().minus(IssuerKey.BACKDATING).plus(terms.validity()))
                .ifPresent(response::addWarnings);
        return response.build();
    }
}
