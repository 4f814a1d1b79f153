package io.pqtrust.lab.result;

import com.fasterxml.jackson.annotation.JsonValue;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.lab.measure.Timing;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * One line of results. A row that was not measured has no figures, and its note says why.
 *
 * @param operation tells apart the rows of one subject, and may be empty
 */
public record Row(
        Subject subject,
        String operation,
        Outcome outcome,
        String note,
        Map<String, Timing> timings,
        Map<String, Double> figures) {
    /** How an attempt to measure ended. */
    public enum Outcome {
        MEASURED,
        NOT_MEASURED,
        FAILED;

        @JsonValue
        public String text() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public Row {
        // Sorted, so that the same results give the same file.
        timings = Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(timings)));
        figures = Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(figures)));
    }

    public static Row measured(
            Subject subject, String operation, Map<String, Timing> timings, Map<String, ? extends Number> figures) {
        Map<String, Double> values = new TreeMap<>();
        figures.forEach((key, value) -> values.put(key, value.doubleValue()));
        return new Row(subject, operation, Outcome.MEASURED, "", timings, values);
    }

    public static Row notMeasured(Subject subject, String reason) {
        return new Row(subject, "", Outcome.NOT_MEASURED, reason, Map.of(), Map.of());
    }

    public static Row failed(Subject subject, String fault) {
        return new Row(subject, "", Outcome.FAILED, fault, Map.of(), Map.of());
    }

    public Row noting(String text) {
        return new Row(subject, operation, outcome, text, timings, figures);
    }

    /** A figure, or the mean of a timing. */
    public Optional<Double> find(String key) {
        return Optional.ofNullable(timings.get(key))
                .map(Timing::meanMs)
                .or(() -> Optional.ofNullable(figures.get(key)));
    }

    public double value(String key) {
        return find(key).orElseThrow(() -> Failure.usage("the results for " + subject.name() + " lack " + key));
    }

    public Timing timing(String key) {
        return Optional.ofNullable(timings.get(key))
                .orElseThrow(() -> Failure.usage("the results for " + subject.name() + " lack the timing " + key));
    }
}
