package io.pqtrust.ca.profile;

import io.pqtrust.api.DurationText;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.time.Duration;

/** The CA's lengths of time, which are whole minutes. */
public final class Durations {
    private Durations() {}

    /** {@code what} names the field, for a refusal. */
    public static Duration parse(String what, String text, Duration longest) {
        Duration length = DurationText.parse(text)
                .filter(read -> read.toSecondsPart() == 0)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.INVALID_REQUEST,
                        "the " + what + " must be a number of days, hours or minutes, such as 90d, 12h or 30m"));
        if (length.compareTo(longest) > 0) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION, "the " + what + " may be at most " + text(longest));
        }
        return length;
    }

    static String text(Duration length) {
        return length.toMinutesPart() > 0
                ? length.toMinutes() + "m"
                : length.toHoursPart() > 0 ? length.toHours() + "h" : length.toDays() + "d";
    }
}
