package io.pqtrust.kit.database;

import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import java.util.function.DoubleSupplier;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/** Gauges that query. Once one has failed they all rest, or each would wait for a connection and the scrape time out. */
@Component
public final class DatabaseGauges {
    private static final Duration REST = Duration.ofSeconds(3);

    private volatile long restUntil = System.nanoTime();

    /** Its value is NaN while the database cannot be reached. */
    public Gauge.Builder<?> of(String name, DoubleSupplier query) {
        return Gauge.builder(name, () -> read(query));
    }

    private double read(DoubleSupplier query) {
        if (System.nanoTime() - restUntil < 0) {
            return Double.NaN;
        }
        try {
            return query.getAsDouble();
        } catch (DataAccessException e) {
            restUntil = System.nanoTime() + REST.toNanos();
            return Double.NaN;
        }
    }
}
