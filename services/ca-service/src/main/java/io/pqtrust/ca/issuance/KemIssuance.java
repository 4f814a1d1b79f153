package io.pqtrust.ca.issuance;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.ca.issuer.CertificateSigner;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.IssuerPolicies;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.profile.Profiles;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.RenewalChains;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.kit.audit.AuditEvent;
import io.pqtrust.kit.telemetry.RequestTrace;
import io.pqtrust.pki.chain.Supersession;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificateRequest;
import java.time.Clock;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.springframework.stereotype.Component;

/** Certifies a user's KEM key, under the issuer's key that certified the identity, so that one CRL covers both. */
@Component
public final class KemIssuance {
    private final Issuers issuers;
    private final CertificateSigner signing;
    private final CertificateStore store;
    private final RenewalChains lines;
    private final CaRegistry registry;
    private final IssuerPolicies policies;
    private final Profiles profiles;
    private final KeyChecks keys;
    private final Clock clock;

    KemIssuance(
            Issuers issuers,
            CertificateSigner signing,
            CertificateStore store,
            RenewalChains lines,
            CaRegistry registry,
            IssuerPolicies policies,
            Profiles profiles,
            KeyChecks keys,
            Clock clock) {
        this.keys = keys;
        this.issuers = issuers;
        this.signing = signing;
        this.store = store;
        this.lines = lines;
        this.registry = registry;
        this.policies = policies;
        this.profiles = profiles;
        this.clock = clock;
    }

    /** Checks a KEM key's request as RFC 9883 asks, and returns the identity that signed it. */
    public StoredCertificate requireStatedPossession(CertificateRequest request) {
        RequestTrace.about(request.publicKey().algorithm());
        request.publicKey().algorithm().require(Algorithm.Kind.KEM);
        CertificateRequest.Possessor possessor = request.possessor()
                .orElseThrow(
                        () -> new ProblemException(
                                ProblemCode.INVALID_REQUEST,
                                "a KEM key's request needs a statement of possession (RFC 9883) that names the identity certificate"));
        StoredCertificate identity = store.get(possessor.serial());
        if (!identity.certificate().issuer().matches(possessor.issuer())) {
            throw new ProblemException(
                    ProblemCode.UNKNOWN_CERTIFICATE,
                    "this CA has issued no certificate with serial " + possessor.serial() + " as "
                            + possessor.issuer());
        }
        request.requireSignedBy(identity.certificate().publicKey());
        AuditEvent.by("holder of " + identity.serial());
        requireMayHave(identity, request.publicKey());
        request.requireNamesOnly(identity.certificate());
        return identity;
    }

    /** Refuses an algorithm that this issuer would not certify as a user's KEM key. */
    public void requireIssuable(IssuerKey issuer, Algorithm kem) {
        profiles.named(ProfileRules.KEM).requirePermitted(kem);
        policies.admission(issuer).require(kem);
    }

    /** Signs for a key that the identity's holder has shown possession of. */
    public StoredCertificate issue(StoredCertificate identity, PublicKey key) {
        IssuerKey issuer = requireMayHave(store.lockChain(identity), key);
        return save(signing.sign(issuer, draft(identity, key)), identity);
    }

    /** What a KEM certificate for this identity is to say. */
    public CertificateDraft draft(StoredCertificate identity, PublicKey key) {
        return CertificateDraft.kem(
                identity.certificate(), key, clock.instant().minus(IssuerKey.BACKDATING), latestEnd(identity));
    }

    /** When a KEM certificate for this identity, made now, must end. */
    public Instant latestEnd(StoredCertificate identity) {
        return Collections.min(List.of(
                identity.certificate().notAfter(),
                clock.instant()
                        .minus(IssuerKey.BACKDATING)
                        .plus(profiles.named(ProfileRules.KEM).validity())));
    }

    /** Takes a certificate that a delegated identity signed for a key that its holder has shown possession of. */
    public StoredCertificate register(StoredCertificate identity, Certificate child) {
        Registration registration = identity.registration().child(child).boundTo(identity.registration());
        store.lockChain(identity);
        registry.requireGood(registration).requireKem();
        requireMayHave(identity, child.publicKey());
        if (child.notAfter().isAfter(latestEnd(identity).plus(IssuerKey.BACKDATING))
                || child.notAfter().isAfter(identity.certificate().notAfter())) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    child + " would outlive its identity, or the validity of the profile kem");
        }
        return save(registration, identity);
    }

    private IssuerKey requireMayHave(StoredCertificate identity, PublicKey key) {
        registry.requireGood(identity.registration()).requireIdentity();
        issuers.active(identity.issuer());
        IssuerKey issuer = issuers.authorityOver(identity);
        requireIssuable(issuer, key.algorithm());
        for (StoredCertificate earlier : lines.certifying(identity, key)) {
            registry.status(earlier.registration().ref())
                    .filter(status -> !Supersession.isStatedBy(status))
                    .ifPresent(status -> Statuses.requireActive(status, "this key's earlier " + earlier.certificate()));
        }
        keys.requireMayEnroll(identity, key);
        return issuer;
    }

    private StoredCertificate save(Registration kem, StoredCertificate identity) {
        return store.saveAndAnnounce(
                kem.boundTo(identity.registration()),
                identity.metadata().forKem(kem.ref().serial()));
    }
}
