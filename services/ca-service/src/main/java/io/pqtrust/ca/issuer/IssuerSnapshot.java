package io.pqtrust.ca.issuer;

import io.pqtrust.api.record.v1.Status;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Registry;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.Name;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Everything that decides what an issuer's key may sign, as of one moment. Its methods read neither the database nor the
 * clock.
 *
 * @param statuses the status in force of each certificate in the chain that has one
 */
public record IssuerSnapshot(
        IssuerKey key,
        Chain chain,
        Map<CertificateRef, Status> statuses,
        IssuerPolicies.AlgorithmPolicy algorithmPolicy,
        PublicAddress address,
        Instant now)
        implements Registry {

    /** The key's certificate, then its issuers up to the root. */
    public List<Certificate> path() {
        return chain.dependencies().stream().map(Registration::certificate).toList();
    }

    /** When a certificate that is signed now starts to be valid. */
    public Instant notBefore() {
        return now.minus(IssuerKey.BACKDATING);
    }

    /** Refuses whatever a verifier or the ledger would: a chain that is not good, names out of bounds, a breach of RFC 5280. */
    public PreparedCertificate prepare(CertificateDraft draft) {
        chain.requireGood(this, now);
        algorithmPolicy.consortium().map(Consortium::trust).ifPresent(trust -> {
            trust.requireAdmitted(path());
            trust.requirePermitted(path(), draft.names());
        });
        return prepareOffLedger(draft);
    }

    /** For a certificate that no ledger chain passes through, and that the trust list therefore does not bind. */
    public PreparedCertificate prepareOffLedger(CertificateDraft draft) {
        return new PreparedCertificate(
                key, draft.checkedAt(address.crl(key), address.ocsp()).conforming(path()));
    }

    /** The attributes that the trust list demands of this subject under this issuer. Often there are none. */
    public Name requiredAttributes(Name subject) {
        Optional<Trust.Root> root = algorithmPolicy.consortium().stream()
                .flatMap(list -> list.trust().roots().stream())
                .filter(listed -> listed.certificate().equals(path().getLast()))
                .findFirst();
        root.ifPresent(listed -> listed.requirePermitted(subject));
        return root.flatMap(listed ->
                        listed.names().stream().filter(subject::isWithin).findFirst())
                .orElse(Name.EMPTY);
    }

    @Override
    public Optional<Registration> certificate(CertificateRef ref) {
        return chain.dependencies().stream()
                .filter(link -> link.ref().equals(ref))
                .findFirst();
    }

    @Override
    public Optional<Status> status(CertificateRef ref) {
        return Optional.ofNullable(statuses.get(ref));
    }

    /** Refuses an algorithm that the profile, the issuer's policy or the trust list does not allow for a key. */
    public void requireAllowed(ProfileRules profile, Algorithm algorithm) {
        profile.requirePermitted(algorithm);
        algorithmPolicy.require(algorithm);
    }
}
