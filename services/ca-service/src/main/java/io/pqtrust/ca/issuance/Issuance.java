package io.pqtrust.ca.issuance;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.ca.issuer.Issuer;
import io.pqtrust.ca.issuer.IssuerPolicies;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificateRequest;
import java.time.Clock;
import java.time.Instant;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Signs certificates, after refusing whatever the ledger would refuse. */
@Component
public final class Issuance {
    private final Issuers issuers;
    private final CertificateStore store;
    private final CaRegistry registry;
    private final IssuerPolicies policies;
    private final Clock clock;

    Issuance(Issuers issuers, CertificateStore store, CaRegistry registry, IssuerPolicies policies, Clock clock) {
        this.issuers = issuers;
        this.store = store;
        this.registry = registry;
        this.policies = policies;
        this.clock = clock;
    }

    /** Issues for a request that its own key signed. An empty name picks the default. */
    public StoredCertificate issue(CertificateRequest request, String profileName, String issuerName) {
        Profile profile = profileName.isEmpty() ? Profile.IDENTITY : Profile.named(profileName);
        if (profile == Profile.KEM || request.publicKey().algorithm().kind() == Algorithm.Kind.KEM) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "a KEM certificate needs proof that the key is yours; send the request to POST /v1/enrollments, or use `pqtrust enroll`");
        }
        request.requireSignedBy(request.publicKey());
        Issuer issuer = issuers.namedOrDefault(issuerName);
        requireIssuable(issuer, request);
        Instant start = clock.instant().minus(Issuer.BACKDATING);
        var draft = CertificateDraft.identity(
                request.subject(), request.publicKey(), UUID.randomUUID(), start, start.plus(Profile.VALIDITY));
        return store.saveAndAnnounce(issuer.sign(draft), issuer.name(), profile.text());
    }

    /** Checks a KEM key's request as RFC 9883 asks, and returns the identity that signed it. */
    public StoredCertificate requireStatedPossession(CertificateRequest request) {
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
        registry.requireGood(identity.registration()).requireIdentity();
        if (!request.subject().matches(identity.certificate().subject())) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "the request is for " + request.subject() + ", but its signer is "
                            + identity.certificate().subject());
        }
        requireIssuable(issuers.named(identity.issuer()), request);
        return identity;
    }

    /** Issues for a KEM key whose holder has answered its challenge. The identity must still be good. */
    public StoredCertificate issueKem(CertificateRequest request) {
        StoredCertificate identity = requireStatedPossession(request);
        Issuer issuer = issuers.named(identity.issuer());
        Instant start = clock.instant().minus(Issuer.BACKDATING);
        var draft =
                CertificateDraft.kem(identity.certificate(), request.publicKey(), start, start.plus(Profile.VALIDITY));
        return store.saveAndAnnounce(
                issuer.sign(draft).boundTo(identity.registration()), issuer.name(), Profile.KEM.text());
    }

    private void requireIssuable(Issuer issuer, CertificateRequest request) {
        if (request.subject().isEmpty()) {
            throw new ProblemException(
                    ProblemCode.INVALID_NAME, "the request has no subject; give it one, such as CN=Alice,O=Example");
        }
        policies.admission(issuer).require(request.publicKey().algorithm());
        registry.requireMayCertify(issuer.registration(), request.subject());
    }
}
