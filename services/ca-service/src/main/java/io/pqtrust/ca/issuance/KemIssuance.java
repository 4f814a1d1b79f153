package io.pqtrust.ca.issuance;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.IssuerSnapshot;
import io.pqtrust.ca.issuer.IssuerSnapshots;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.profile.Profiles;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Signer;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;
import java.time.Clock;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.springframework.stereotype.Component;

/** Certifies a user's KEM key, on the authority of the user's identity. */
@Component
public final class KemIssuance {
    private final Issuance issuance;
    private final IssuerSnapshots snapshots;
    private final CertificateStore store;
    private final CaRegistry registry;
    private final Profiles profiles;
    private final KeyChecks keys;
    private final Clock clock;

    KemIssuance(
            Issuance issuance,
            IssuerSnapshots snapshots,
            CertificateStore store,
            CaRegistry registry,
            Profiles profiles,
            KeyChecks keys,
            Clock clock) {
        this.issuance = issuance;
        this.snapshots = snapshots;
        this.store = store;
        this.registry = registry;
        this.profiles = profiles;
        this.keys = keys;
        this.clock = clock;
    }

    /** Checks a KEM key's request as RFC 9883 asks, and returns the identity that signed it. */
    public StoredCertificate requireStatedPossession(CertificateRequest csr, CallContext call) {
        call.algorithm(csr.publicKey().algorithm());
        csr.publicKey().algorithm().require(Algorithm.Kind.KEM);
        CertificateRequest.Possessor possessor = csr.possessor()
                .orElseThrow(
                        () -> new ProblemException(
                                ProblemCode.INVALID_REQUEST,
                                "a KEM key's request needs a statement of possession (RFC 9883) that names the identity certificate"));
        StoredCertificate identity = store.get(possessor.serial(), call);
        if (!identity.certificate().issuer().matches(possessor.issuer())) {
            throw new ProblemException(
                    ProblemCode.UNKNOWN_CERTIFICATE,
                    "this CA has issued no certificate with serial " + possessor.serial() + " as "
                            + possessor.issuer());
        }
        csr.requireSignedBy(identity.certificate().publicKey());
        call.authenticatedAs("holder of " + identity.serial());
        return identity;
    }

    /** Refuses an algorithm that this issuer would not certify as a user's KEM key. */
    public void requireAllowed(IssuerSnapshot issuer, Algorithm kem, CallContext call) {
        issuer.requireAllowed(profiles.named(ProfileRules.KEM, call), kem);
    }

    /** Refuses a key that could not be certified for this identity now. */
    public void requireIssuable(StoredCertificate identity, PublicKey key, CallContext call) {
        KemKeyRequest request = request(identity, key, call);
        requireAllowed(snapshots.over(identity, call), key.algorithm(), call);
        keys.requireCertifiable(request, call);
    }

    /** Signs for a key that the identity's holder has shown possession of. */
    public StoredCertificate issue(StoredCertificate identity, PublicKey key, CallContext call) {
        return issuance.issue(request(store.guardChainAndReload(identity, call), key, call), call);
    }

    /** Signs with the key of a delegated identity that is in the CA's custody. */
    public StoredCertificate issueDelegated(
            StoredCertificate identity, Signer identityKey, PublicKey key, CallContext call) {
        return register(
                identity,
                request(identity, key, call).draft(notBefore()).sign(identity.certificate(), identityKey),
                call);
    }

    /** Takes a certificate that a delegated identity signed for a key that its holder has shown possession of. */
    public StoredCertificate register(StoredCertificate identity, Certificate child, CallContext call) {
        requireIssuable(store.guardChainAndReload(identity, call), child.publicKey(), call);
        Registration registration = identity.registration().child(child);
        registry.requireGood(registration.boundTo(identity.registration()), call)
                .requireKem();
        if (child.notAfter().isAfter(latestEnd(identity, call).plus(IssuerKey.BACKDATING))
                || child.notAfter().isAfter(identity.certificate().notAfter())) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    child + " would outlive its identity, or the validity of the profile kem");
        }
        return issuance.saveKem(registration, identity, call);
    }

    /** When a KEM certificate for this identity, made now, must end. */
    public Instant latestEnd(StoredCertificate identity, CallContext call) {
        return Collections.min(List.of(
                identity.certificate().notAfter(),
                notBefore().plus(profiles.named(ProfileRules.KEM, call).validity())));
    }

    private KemKeyRequest request(StoredCertificate identity, PublicKey key, CallContext call) {
        registry.requireGood(identity.registration(), call).requireIdentity();
        return new KemKeyRequest(identity, key, profiles.named(ProfileRules.KEM, call));
    }

    private Instant notBefore() {
        return clock.instant().minus(IssuerKey.BACKDATING);
    }
}
