package io.pqtrust.ca.store;

import io.pqtrust.api.record.v1.Status;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Registry;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.trust.Trust;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Verifies certificates against the CA's own database, which knows of a revocation before the ledger does. */
@Component
public final class CaRegistry implements Registry {
    private final CertificateStore certificates;
    private final StatusStore statuses;
    private final Clock clock;

    CaRegistry(CertificateStore certificates, StatusStore statuses, Clock clock) {
        this.certificates = certificates;
        this.statuses = statuses;
        this.clock = clock;
    }

    /** Returns the certificate's chain, if nothing in it is revoked, held or expired. */
    public Chain requireGood(Registration leaf) {
        Trust ownRoots =
                Trust.ofRoots(List.of(Chain.ancestry(leaf, this).getLast().certificate()));
        return Chain.verify(leaf, this, ownRoots).requireGood(this, clock.instant());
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
