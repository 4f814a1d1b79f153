package io.pqtrust.ca.issuance;

import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.IssuerSnapshot;
import io.pqtrust.ca.issuer.PreparedCertificate;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.store.CertificateMetadata;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.ValidityLimit;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.IssuerLimits;
import io.pqtrust.pki.x509.KeyPurpose;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * A request to certify a signing key.
 *
 * @param user the id that the certificate carries, if its profile is for users
 * @param renews the certificate that this one succeeds
 */
public record SigningKeyRequest(
        CertificateTemplate template, PublicKey key, UUID user, Optional<StoredCertificate> renews)
        implements IssuanceRequest {

    /** For the first certificate of a renewal chain. */
    public static SigningKeyRequest of(CertificateTemplate template, PublicKey key) {
        return new SigningKeyRequest(template, key, template.userId().orElseGet(UUID::randomUUID), Optional.empty());
    }

    /** The key of a PKCS#10 request, once the request's own signature has proved possession of it. */
    public static PublicKey provenKey(CertificateRequest csr, CallContext call) {
        if (csr.publicKey().algorithm().kind() == Algorithm.Kind.KEM) {
            throw KemKeyRequest.needsPossession();
        }
        call.algorithm(csr.publicKey().algorithm());
        csr.requireSignedBy(csr.publicKey());
        return csr.publicKey();
    }

    @Override
    public PreparedCertificate prepare(IssuerSnapshot issuer) {
        issuer.requireAllowed(template.profile(), key.algorithm());
        return issuer.prepare(draft(issuer));
    }

    CertificateDraft draft(IssuerSnapshot issuer) {
        ProfileRules profile = template.profile();
        Instant start = issuer.notBefore();
        Instant uncapped = start.plus(template.validity());
        // An invitation never extends a user's validity.
        Instant end = ValidityLimit.of(issuer.path())
                .cap(template.inviter()
                        .map(inviter -> inviter.certificate().notAfter())
                        .filter(uncapped::isAfter)
                        .orElse(uncapped));
        Name subject = profile.isPseudonymous()
                ? issuer.requiredAttributes(template.subject()).withCommonName(user.toString())
                : template.subject();
        CertificateDraft draft = profile.shape(
                        profile.isIdentity()
                                ? onDevice(CertificateDraft.identity(subject, key, user, start, end))
                                : CertificateDraft.signing(subject, key, start, end),
                        key)
                .naming(template.altNames());
        // With no purpose stated, TLS clients would accept a user called www.bank.example as that server.
        boolean passesForServer = profile.toProto().getExtendedKeyUsagesCount() == 0 && subject.namesHost();
        return passesForServer ? draft.forPurposes(personalPurposes(issuer)) : draft;
    }

    private CertificateDraft onDevice(CertificateDraft identity) {
        Optional<UUID> device = renews.flatMap(old -> old.certificate().deviceId())
                .or(() -> template.existingUser().flatMap(CertificateTemplate.ExistingUser::device));
        return template.inviter()
                .map(inviter -> identity.invited(device.orElseThrow(), inviter.serial()))
                .orElseGet(() -> identity.onDevice(device));
    }

    CertificateMetadata metadata(IssuerKey issuer, Serial serial) {
        Serial first = renews.map(old -> old.metadata().chainStart()).orElse(serial);
        return issuer.metadata(
                template.profile().name(),
                first,
                template.subject(),
                template.profile().isDigest());
    }

    /** Those that the issuer may certify. If it may certify neither, the draft is refused for both. */
    private static List<KeyPurpose> personalPurposes(IssuerSnapshot issuer) {
        List<KeyPurpose> both = List.of(KeyPurpose.parse("clientAuth"), KeyPurpose.parse("emailProtection"));
        List<KeyPurpose> allowed = both.stream()
                .filter(purpose -> IssuerLimits.allow(purpose, issuer.path()))
                .toList();
        return allowed.isEmpty() ? both : allowed;
    }
}
