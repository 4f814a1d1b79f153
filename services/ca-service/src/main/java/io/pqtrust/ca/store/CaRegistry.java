package io.pqtrust.ca.store;

import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.kit.database.RevisionCache;
import io.pqtrust.kit.database.Revisions;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Registry;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertifiedNames;
import io.pqtrust.pki.x509.Name;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Verifies certificates against the CA's own database, which knows of a revocation before the ledger does. */
@Component
public final class CaRegistry implements Registry {
    private final CertificateStore certificates;
    private final StatusStore statuses;
    private final TrustLists trustLists;
    private final Clock clock;
    private final RevisionCache<Registration, Chain> issuerChains;

    CaRegistry(
            CertificateStore certificates,
            StatusStore statuses,
            TrustLists trustLists,
            Revisions revisions,
            Clock clock) {
        issuerChains = revisions.memo(Revisions.RULES);
        this.trustLists = trustLists;
        this.certificates = certificates;
        this.statuses = statuses;
        this.clock = clock;
    }

    /** Returns the certificate's chain, if nothing in it is revoked, held, expired or shut out by the trust list. */
    public Chain requireGood(Registration leaf) {
        return requireGood(verify(leaf));
    }

    /** Checks its signatures and links, whatever its status or the date. */
    public Chain verify(Registration leaf) {
        return Chain.verify(leaf, this, Trust.ofRoots(List.of(path(leaf).getLast())));
    }

    private Chain requireGood(Chain chain) {
        chain.requireGood(this, clock.instant());
        trustLists.newest().ifPresent(list -> list.trust().requireAdmitted(certificatesOf(chain)));
        return chain;
    }

    /** Refuses unless the issuer is good, and the trust list lets it certify these names. */
    public void requireMayCertify(Registration issuer, CertifiedNames names) {
        List<Certificate> issuers = certificatesOf(requireGood(issuerChains.get(issuer, this::verify)));
        trustLists.newest().ifPresent(list -> list.trust().requirePermitted(issuers, names));
    }

    /** The certificate, then its issuers up to the root. */
    public List<Certificate> path(Registration leaf) {
        return Chain.ancestry(leaf, this).stream()
                .map(Registration::certificate)
                .toList();
    }

    /** Whether the trust list names the certificate's root. */
    public boolean isListed(Registration certificate) {
        return listedRoot(certificate).isPresent();
    }

    /** The attributes that the trust list demands of this subject under this issuer. Often there are none. */
    public Name scopeOf(Registration issuer, Name subject) {
        Optional<Trust.Root> root = listedRoot(issuer);
        root.ifPresent(listed -> listed.requirePermitted(subject));
        return root.flatMap(listed ->
                        listed.names().stream().filter(subject::isWithin).findFirst())
                .orElse(Name.EMPTY);
    }

    /** The gravest status of all that the certificate depends on, and the nearest of equals. */
    public Optional<StoredStatus> worstStatus(Registration leaf) {
        return Stream.concat(Stream.of(leaf), leaf.identity().flatMap(this::certificate).stream())
                .flatMap(start -> Chain.ancestry(start, this).stream())
                .map(Registration::ref)
                .distinct()
                .flatMap(ref -> statuses.inForce(ref).stream())
                .filter(stored -> stored.status().getState() != State.STATE_ACTIVE)
                .min(Comparator.comparing(StoredStatus::status, Statuses.gravestFirst()));
    }

    private Optional<Trust.Root> listedRoot(Registration certificate) {
        Certificate top = path(certificate).getLast();
        return trustLists
                .newest()
                .flatMap(list -> list.trust().roots().stream()
                        .filter(root -> root.certificate().equals(top))
                        .findFirst());
    }

    private static List<Certificate> certificatesOf(Chain chain) {
        return chain.dependencies().stream().map(Registration::certificate).toList();
    }

    @Override
    public Optional<Registration> certificate(CertificateRef ref) {
        return certificates.registration(ref);
    }

    @Override
    public Optional<Status> status(CertificateRef ref) {
        return statuses.inForce(ref).map(StoredStatus::status);
    }
}
