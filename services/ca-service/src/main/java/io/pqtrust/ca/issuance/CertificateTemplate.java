package io.pqtrust.ca.issuance;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Name;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * What a certificate is to say, apart from its key. The constructor refuses names that the profile does not permit.
 *
 * @param existingUser present where the certificate is not to make a new user
 */
public record CertificateTemplate(
        ProfileRules profile,
        String issuer,
        Name subject,
        List<AltName> altNames,
        Duration validity,
        Optional<ExistingUser> existingUser) {
    /** A user whom a registrar continues, or to whom a device adds another. */
    public record ExistingUser(UUID id, Optional<UUID> device, Optional<StoredCertificate> inviter) {}

    public CertificateTemplate {
        if (profile.name().equals(ProfileRules.KEM)) {
            throw KemKeyRequest.needsPossession();
        }
        if (existingUser.isPresent() && !profile.isIdentity()) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "the profile " + profile.name() + " makes no users, so it cannot continue one");
        }
        issuer = IssuerKey.orDefault(issuer);
        subject = subject.withValidStrings();
        if (profile.isForServers()) {
            subject = ServerNames.subject(subject, altNames);
            altNames = ServerNames.altNames(subject, altNames);
        }
        if (subject.isEmpty() && (altNames.isEmpty() || profile.isIdentity())) {
            throw new ProblemException(
                    ProblemCode.INVALID_NAME,
                    "the request has no subject; give it one, such as CN=Alice,O=Example"
                            + (altNames.isEmpty()
                                    ? ""
                                    : ", or if it is not a user's use the profile tls-server or tls-client"));
        }
        altNames = altNames.stream()
                .distinct()
                .filter(Predicate.not(subject.mailboxes()::contains))
                .toList();
        profile.requirePermitted(subject, altNames);
    }

    public CertificateTemplate(
            ProfileRules profile, String issuer, Name subject, List<AltName> altNames, Duration validity) {
        this(profile, issuer, subject, altNames, validity, Optional.empty());
    }

    /** For new keys that take over an earlier identity's user and device. */
    public CertificateTemplate continuing(Certificate earlier) {
        return forUser(new ExistingUser(earlier.userId().orElseThrow(), earlier.deviceId(), Optional.empty()));
    }

    /** For a new device of the inviter's user. */
    public CertificateTemplate invitedBy(StoredCertificate inviter, UUID device) {
        return forUser(new ExistingUser(
                inviter.certificate().userId().orElseThrow(), Optional.of(device), Optional.of(inviter)));
    }

    public Optional<UUID> userId() {
        return existingUser.map(ExistingUser::id);
    }

    public Optional<StoredCertificate> inviter() {
        return existingUser.flatMap(ExistingUser::inviter);
    }

    private CertificateTemplate forUser(ExistingUser user) {
        return new CertificateTemplate(profile, issuer, subject, altNames, validity, Optional.of(user));
    }

    /** With the profile's own validity. */
    public static CertificateTemplate of(ProfileRules profile, String issuer, Name subject, List<String> altNames) {
        return new CertificateTemplate(
                profile,
                issuer,
                subject,
                altNames.stream().map(AltName::requested).toList(),
                profile.validity());
    }

    void requireWithin(Scope scope) {
        scope.require(issuer);
        scope.requireProfile(profile.name());
        scope.requireNames(patterns -> profile.firstRefused(patterns, subject, altNames));
    }
}
