package io.pqtrust.kit.time;

import io.pqtrust.kit.Sql;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Checks the service's clock against PostgreSQL's, which catches a service that starts with a wrong one. The two may
 * be the same machine's, so a jump is also distrusted for an hour.
 */
@Component
public final class CrossCheckedClock implements RetentionClock {
    private final JumpDetector own;
    private final JdbcClient jdbc;

    CrossCheckedClock(Clock clock, JdbcClient jdbc) {
        own = new JumpDetector(clock, System::nanoTime, Duration.ofHours(1));
        this.jdbc = jdbc;
    }

    @Override
    public Instant earliest() {
        return jdbc.sql("SELECT least(?, clock_timestamp()) AS time")
                .param(Sql.time(own.read().earliest()))
                .query((row, index) -> Sql.instant(row, "time"))
                .single();
    }

    @Override
    public Instant latest() {
        return own.read().latest();
    }
}
