package io.pqtrust.pki.status;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.Heartbeat;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.x509.Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Decides from a CA's heartbeat whether a view of its revocations is fresh enough. */
public final class Heartbeats {
    /** How old a view may be before it is no longer relied on, unless the operator says otherwise. */
    public static final Duration DEFAULT_MAX_AGE = Duration.ofMinutes(5);

    /** How far ahead of the verifier's clock a signer's may be. */
    public static final Duration MAX_CLOCK_SKEW = Duration.ofMinutes(5);

    private Heartbeats() {}

    public static Heartbeat read(Signed signed) {
        return Purpose.HEARTBEAT.peek(signed, Heartbeat.parser());
    }

    public static void requireFresh(Heartbeat heartbeat, Certificate signer, Instant now, Duration maxAge) {
        Instant time = Timestamps.toInstant(heartbeat.getTime());
        if (time.isBefore(now.minus(maxAge)) || time.isAfter(now.plus(MAX_CLOCK_SKEW))) {
            throw new ProblemException(
                    ProblemCode.STALE_STATUS,
                    "the newest status from %s is dated %s, more than %s s from now, so a revocation may be missing"
                            .formatted(signer.subject(), time.truncatedTo(ChronoUnit.SECONDS), maxAge.toSeconds()));
        }
    }
}
