package io.pqtrust.ca.store;

import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Registry;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.x509.Certificate;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Verifies certificates against the CA's own database, which knows of a revocation before the ledger does. */
@Component
public final class CaRegistry {
    private final CertificateStore certificates;
    private final StatusStore statuses;
    private final TrustLists trustLists;
    private final Clock clock;

    CaRegistry(CertificateStore certificates, StatusStore statuses, TrustLists trustLists, Clock clock) {

        this.trustLists = trustLists;
        this.certificates = certificates;
        this.statuses = statuses;
        this.clock = clock;
    }

    /** Returns the certificate's chain, if nothing in it is revoked, held, expired or shut out by the trust list. */
    public Chain requireGood(Registration leaf, CallContext call) {
        Chain chain = verify(leaf, call).requireGood(view(call), clock.instant());
        trustLists
                .newest(call)
                .ifPresent(list -> list.trust()
                        .requireAdmitted(chain.dependencies().stream()
                                .map(Registration::certificate)
                                .toList()));
        return chain;
    }

    /** Checks its signatures and links, whatever its status or the date. */
    public Chain verify(Registration leaf, CallContext call) {
        return Chain.verify(
                leaf, view(call), Trust.ofRoots(List.of(path(leaf, call).getLast())));
    }

    /** The certificate, then its issuers up to the root. */
    public List<Certificate> path(Registration leaf, CallContext call) {
        return Chain.ancestry(leaf, view(call)).stream()
                .map(Registration::certificate)
                .toList();
    }

    /** Whether the trust list names the certificate's root. */
    public boolean isListed(Registration certificate, CallContext call) {
        Certificate top = path(certificate, call).getLast();
        return trustLists.newest(call).stream()
                .flatMap(list -> list.trust().roots().stream())
                .anyMatch(root -> root.certificate().equals(top));
    }

    /** The gravest status of all that the certificate depends on, and the nearest of equals. */
    public Optional<StoredStatus> worstStatus(Registration leaf, CallContext call) {
        return Stream.concat(Stream.of(leaf), leaf.identity().flatMap(ref -> certificate(ref, call)).stream())
                .flatMap(start -> Chain.ancestry(start, view(call)).stream())
                .map(Registration::ref)
                .distinct()
                .flatMap(ref -> statuses.inForce(ref, call).stream())
                .filter(stored -> stored.status().getState() != State.STATE_ACTIVE)
                .min(Comparator.comparing(StoredStatus::status, Statuses.gravestFirst()));
    }

    public Optional<Registration> certificate(CertificateRef ref, CallContext call) {
        return certificates.registration(ref, call);
    }

    public Optional<Status> status(CertificateRef ref, CallContext call) {
        return statuses.inForce(ref, call).map(StoredStatus::status);
    }

    /** The database as this call sees it, with the call's own pending writes. */
    public Registry view(CallContext call) {
        return new Registry() {
            @Override
            public Optional<Registration> certificate(CertificateRef ref) {
                return CaRegistry.this.certificate(ref, call);
            }

            @Override
            public Optional<Status> status(CertificateRef ref) {
                return CaRegistry.this.status(ref, call);
            }
        };
    }
}
