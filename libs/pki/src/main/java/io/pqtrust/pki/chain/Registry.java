package io.pqtrust.pki.chain;

import io.pqtrust.api.record.v1.Status;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import java.util.Optional;

/** Where a verifier looks certificates up: a ledger's state, a service's database, or evidence handed to a client. */
public interface Registry {
    Optional<Registration> certificate(CertificateRef ref);

    /** The status record in force for this certificate itself, whatever its ancestors' are. */
    Optional<Status> status(CertificateRef ref);
}
