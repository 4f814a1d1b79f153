package io.pqtrust.ca.code;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.ca.issuance.CertificateTemplate;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.profile.Profiles;
import io.pqtrust.ca.store.CertificateMetadata;
import io.pqtrust.ca.store.FormerUsers;
import io.pqtrust.ca.store.FormerUsers.FormerUser;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.audit.AuditEvent;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/**
 * Gives the id of a user whose identities have all ended to new keys. The new identity is no renewal, so whoever has an
 * earlier key has no say over it.
 */
@Component
final class UserContinuations {
    private final FormerUsers users;
    private final Profiles profiles;

    UserContinuations(FormerUsers users, Profiles profiles) {
        this.users = users;
        this.profiles = profiles;
    }

    /** What the request leaves out is taken from the user's newest identity. */
    CertificateTemplate terms(CreateCodeRequest request, Scope scope) {
        Serial serial = Serial.parse(request.getContinues());
        AuditEvent.note("continues", serial);
        FormerUser user = users.lock(serial, scope);
        CertificateMetadata old = user.newest().metadata();
        if (!request.getSubject().isBlank() && !Name.parse(request.getSubject()).matches(old.holder())) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "certificate " + serial + " is that of " + old.holder()
                            + ", and a user is continued only under the same subject");
        }
        ProfileRules profile = profiles.named(
                request.getProfile().isEmpty() && !old.profile().equals(ProfileRules.RECOVERED)
                        ? old.profile()
                        : request.getProfile());
        List<String> altNames =
                request.getAltNamesCount() > 0 || !profile.name().equals(old.profile())
                        ? request.getAltNamesList()
                        : user.newest().certificate().altNames().stream()
                                .map(AltName::toString)
                                .toList();
        return CertificateTemplate.of(
                        profile,
                        request.getIssuer().isEmpty() ? old.issuer() : request.getIssuer(),
                        old.holder(),
                        altNames)
                .continuing(user.id());
    }

    /** Checks the user again, since another code may have continued it meanwhile. */
    StoredCertificate issue(
            Serial continued, CertificateTemplate terms, Function<CertificateTemplate, StoredCertificate> issue) {
        AuditEvent.note("continues", continued);
        FormerUser user = users.lock(continued, Scope.EVERYTHING);
        AuditEvent.note("userId", user.id());
        StoredCertificate issued = issue.apply(terms.continuing(user.id()));
        for (StoredCertificate earlier : user.identities()) {
            if (earlier.certificate().publicKey().equals(issued.certificate().publicKey())
                    && users.isRevoked(earlier)) {
                throw new ProblemException(
                        ProblemCode.POLICY_VIOLATION,
                        "this is the key of the revoked " + earlier.certificate() + "; make a new key");
            }
        }
        return issued;
    }
}
