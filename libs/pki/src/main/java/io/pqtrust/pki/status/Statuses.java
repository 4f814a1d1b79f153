package io.pqtrust.pki.status;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.pki.record.Purpose;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;

/** The rules by which a certificate's status records combine. */
public final class Statuses {
    private Statuses() {}

    public static Status read(Signed signed) {
        return Purpose.STATUS.peek(signed, Status.parser());
    }

    /** Orders the records of one certificate so that the greatest is in force: revoked is final, else the newest wins. */
    public static Comparator<Status> precedence() {
        return Comparator.<Status, Boolean>comparing(status -> status.getState() == State.STATE_REVOKED)
                .thenComparingLong(Status::getSequence);
    }

    /**
     * Orders the statuses of a certificate and of those that it depends on, the most severe first: a compromise, any
     * other revocation, a hold.
     */
    public static Comparator<Status> gravestFirst() {
        return Comparator.<Status, Boolean>comparing(status -> status.getState() != State.STATE_REVOKED)
                .thenComparing(status -> !isCompromise(status.getReason()));
    }

    public static boolean isCompromise(RevocationReason reason) {
        return reason == RevocationReason.REVOCATION_REASON_KEY_COMPROMISE
                || reason == RevocationReason.REVOCATION_REASON_CA_COMPROMISE;
    }

    /** Refuses a certificate that this status holds or revokes. {@code which} names it for the message. */
    public static void requireActive(Status status, String which) {
        if (status.getState() == State.STATE_ACTIVE) {
            return;
        }
        Instant time = Timestamps.toInstant(status.getTime()).truncatedTo(ChronoUnit.SECONDS);
        throw status.getState() == State.STATE_HELD
                ? new ProblemException(
                        ProblemCode.CERTIFICATE_HELD, which + " was put on hold at " + time + "; its CA can release it")
                : new ProblemException(
                        ProblemCode.CERTIFICATE_REVOKED,
                        which + " was revoked at " + time + " ("
                                + FieldText.of(status.getReason()).replace('-', ' ')
                                + "); its holder must enroll again");
    }
}
