package io.pqtrust.ca.profile;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lengths of time as operators write them. */
public final class Spans {
    private static final Pattern SPAN = Pattern.compile("([1-9][0-9]{0,6}) ?([dhm])");

    private Spans() {}

    /** {@code what} names the field, for a refusal. */
    public static Duration parse(String what, String text, Duration longest) {
        Matcher span = SPAN.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!span.matches()) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "the " + what + " must be a number of days, hours or minutes, such as 90d, 12h or 30m");
        }
        Duration length = Duration.of(
                Long.parseLong(span.group(1)),
                switch (span.group(2)) {
                    case "d" -> ChronoUnit.DAYS;
                    case "h" -> ChronoUnit.HOURS;
                    default -> ChronoUnit.MINUTES;
                });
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
