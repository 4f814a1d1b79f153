package io.pqtrust.pki.chain;

import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.record.CertificateRef;
import java.time.Instant;
import java.util.Optional;

/** Where prekeys are looked up: a ledger's state, or a service's database. */
public interface PrekeyRegistry {
    /** A prekey that was published. It is available until it is withdrawn, or spent, or as a fallback prekey replaced. */
    record Published(
            CertificateRef holder, int ciphertextBytes, Instant expiresAt, boolean available, boolean fallback) {
        /** A one-time prekey. */
        public Published(CertificateRef holder, int ciphertextBytes, Instant expiresAt, boolean available) {
            this(holder, ciphertextBytes, expiresAt, available, false);
        }
    }

    /** Empty unless it was published for this KEM certificate. */
    Optional<Published> prekey(PrekeyId id, CertificateRef holder);

    /** Whether it was ever published, for any certificate. */
    boolean isPublished(PrekeyId id);

    /** How many more of this KEM certificate's one-time prekeys the sender may spend before its holder's next batch. */
    int allowance(CertificateRef holder, Person sender);
}
