package io.pqtrust.cli.command;

import io.pqtrust.api.DurationText;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads every option that takes a TIME or a DURATION, so that all of them accept the same. */
public final class TimeOptions {
    private TimeOptions() {}

    /** For a duration that the API takes as text, so that a slip is wrong usage there too. */
    public static final class AsText implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            duration(text);
            return text;
        }
    }

    /** A date means its first moment in UTC. A time without an offset would depend on the machine, so it is refused. */
    public static Instant time(String text) {
        String time = text.strip().replaceFirst(" ", "T");
        try {
            return time.contains(":")
                    ? OffsetDateTime.parse(time).toInstant()
                    : LocalDate.parse(time).atStartOfDay(ZoneOffset.UTC).toInstant();
        } catch (DateTimeParseException e) {
            throw new TypeConversionException("it takes a date or a time with its offset, such as 2030-01-31 or"
                    + " 2030-01-31T12:00:00Z, and not \"" + text + "\"");
        }
    }

    public static Duration duration(String text) {
        return DurationText.parse(text)
                .orElseThrow(() -> new TypeConversionException(
                        "it takes a number and a unit, such as 90s, 15m, 12h or 7d, and not \"" + text + "\""));
    }
}
