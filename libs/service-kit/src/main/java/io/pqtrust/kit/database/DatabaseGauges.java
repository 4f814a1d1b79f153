package io.pqtrust.kit.database;

import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import java.util.function.DoubleSupplier;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/**
 * Gauges that query the database. After one fails they all pause, or each would wait for a connection and the scrape
 * would time out.
 */
@Component
public final class DatabaseGauges {
    private static final Duration PAUSE = Duration.ofSeconds(3);

    private volatile long pausedUntil = System.nanoTime();

    /** Its value is NaN while the database cannot be reached. */
    public Gauge.Builder<?> of(String name, DoubleSupplier query) {
        return Gauge.builder(name, () -> read(query));
    }

    private double read(DoubleSupplier query) {
        if (System.nanoTime() - pausedUntil < 0) {
            return Double.NaN;
        }
        try {
            return query.getAsDouble();
        } catch (DataAccessException e) {
            pausedUntil = System.nanoTime() + PAUSE.toNanos();
            return Double.NaN;
        }
    }
}
