package io.pqtrust.ca.issuance;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.ca.issuer.IssuerSnapshot;
import io.pqtrust.ca.issuer.PreparedCertificate;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.x509.CertificateDraft;
import java.time.Instant;

/**
 * A request to certify a user's KEM key.
 *
 * @param profile the profile {@code kem}
 */
record KemKeyRequest(StoredCertificate identity, PublicKey key, ProfileRules profile) implements IssuanceRequest {
    @Override
    public PreparedCertificate prepare(IssuerSnapshot issuer) {
        issuer.requireAllowed(profile, key.algorithm());
        return issuer.prepare(draft(issuer.notBefore()));
    }

    CertificateDraft draft(Instant notBefore) {
        return CertificateDraft.kem(identity.certificate(), key, notBefore, notBefore.plus(profile.validity()));
    }

    static ProblemException needsPossession() {
        return new ProblemException(
                ProblemCode.POLICY_VIOLATION,
                "a KEM certificate needs proof that the key is yours; send the request to POST /v1/enrollments");
    }
}
