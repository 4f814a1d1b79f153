package io.pqtrust.api;

import com.google.protobuf.Timestamp;
import java.time.Instant;

/** Converts between protobuf's time and Java's. */
public final class Timestamps {
    private static final long LAST_SECOND_OF_9999 = 253_402_300_799L;

    private Timestamps() {}

    public static Timestamp of(Instant time) {
        return Timestamp.newBuilder()
                .setSeconds(time.getEpochSecond())
                .setNanos(time.getNano())
                .build();
    }

    /** Refuses a time that PostgreSQL or RFC 3339 could not hold, since another party may have chosen it. */
    public static Instant toInstant(Timestamp time) {
        if (!isInRange(time)) {
            throw new ProblemException(ProblemCode.MALFORMED_RECORD, "a time lies outside the years 1970 to 9999");
        }
        return Instant.ofEpochSecond(time.getSeconds(), time.getNanos());
    }

    static boolean isInRange(Timestamp time) {
        return time.getSeconds() >= 0
                && time.getSeconds() <= LAST_SECOND_OF_9999
                && time.getNanos() >= 0
                && time.getNanos() <= 999_999_999;
    }
}
