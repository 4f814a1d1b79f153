package io.pqtrust.pki.chain;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.status.Statuses;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The revocations that leave earlier signatures good: the certificate was merely replaced, or its holder has left. */
public final class Supersession {
    private Supersession() {}

    public static boolean isStatedBy(Status status) {
        return status.getState() == State.STATE_REVOKED
                && status.getReason() == RevocationReason.REVOCATION_REASON_SUPERSEDED;
    }

    /** Whether the status says that the certificate's holder has left, which casts no doubt on the key. */
    public static boolean isDeparture(Status status) {
        return status.getState() == State.STATE_REVOKED
                && (status.getReason() == RevocationReason.REVOCATION_REASON_AFFILIATION_CHANGED
                        || status.getReason() == RevocationReason.REVOCATION_REASON_CESSATION_OF_OPERATION);
    }

    /** The departure that a past signer's evidence shows, if any. The caller has verified the evidence. */
    public static Optional<Status> departureIn(Evidence evidence) {
        if (evidence.hasDeparture()) {
            return Optional.of(Statuses.read(evidence.getDeparture()));
        }
        return evidence.hasSupersession()
                ? Optional.of(Statuses.read(evidence.getSupersession())).filter(Supersession::isDeparture)
                : Optional.empty();
    }

    public static boolean sparesEarlierSignatures(Status status) {
        return isStatedBy(status) || isDeparture(status);
    }

    /** Whether the status is such a revocation, dated no earlier than the signature, allowing for clock skew. */
    public static boolean excuses(Status status, CertificateRef signer, Instant signed) {
        return sparesEarlierSignatures(status)
                && CertificateRef.of(status.getCertificate()).equals(signer)
                && !signed.isAfter(Timestamps.toInstant(status.getTime()).plus(Heartbeats.MAX_CLOCK_SKEW));
    }

    /** The certificates that must still be shown unrevoked once the leaf's own revocation is accepted as harmless. */
    public static List<Chain.Supervised> stillSupervised(Chain chain) {
        return chain.supervised().stream()
                .filter(pair -> !pair.subject().equals(chain.leaf()))
                .toList();
    }

    /** When a past signer's chain must be valid: now or, if the signer has expired, when it signed. */
    public static Instant judgedAt(Chain signer, Instant signed, Instant now) {
        return now.isAfter(signer.certificate().notAfter()) ? signed : now;
    }

    /**
     * Whether a revocation's reason is replaced by a later one. A thief could hide behind a milder reason if it were
     * final, so a compromise replaces any other, except that of the key itself.
     */
    public static boolean givesWayTo(Status status, RevocationReason later) {
        return status.getState() == State.STATE_REVOKED
                && Statuses.isCompromise(later)
                && status.getReason() != later
                && status.getReason() != RevocationReason.REVOCATION_REASON_KEY_COMPROMISE;
    }
}
