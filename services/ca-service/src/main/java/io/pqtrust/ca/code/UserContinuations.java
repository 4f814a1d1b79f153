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
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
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
    CertificateTemplate template(CreateCodeRequest request, CallContext call) {
        Serial serial = Serial.parse(request.getContinues());
        call.audit("continues", serial);
        FormerUser user = users.guard(serial, call.caller().scope(), call);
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
                        : request.getProfile(),
                call);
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
                .continuing(user.named().certificate());
    }

    /** Returns the identity to continue. It checks the user again, since another code may have continued it after this one was made. */
    Certificate claim(Serial continued, CallContext call) {
        call.audit("continues", continued);
        FormerUser user = users.guard(continued, Scope.EVERYTHING, call);
        call.audit("userId", user.id());
        return user.named().certificate();
    }
}
