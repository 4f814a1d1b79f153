package io.pqtrust.kit.sealing;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.pqtrust.crypto.Secret;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Seals every stored value again after the data key has changed. A pass may stop anywhere and be repeated, by any
 * replica. A second pass finds what was stored by calls that ran across the change.
 */
@Component
public final class Resealer {
    private static final Logger LOG = LoggerFactory.getLogger(Resealer.class);
    private static final Duration FOREGROUND_TIME = Duration.ofSeconds(5);

    private static final int BATCH = 100;

    private record Row(Object key, String context, ByteString sealed) {}

    private final List<SealedColumn> columns;
    private final MasterKeys keys;
    private final JdbcClient jdbc;

    private final ReentrantLock running = new ReentrantLock();

    Resealer(List<SealedColumn> columns, MasterKeys keys, JdbcClient jdbc) {
        this.columns = columns;
        this.keys = keys;
        this.jdbc = jdbc;
    }

    /** Does as much as an operator can wait for, in the caller's transaction. The rest follows in the background. */
    public void begin() {
        long start = System.nanoTime();
        passIfDue(() -> System.nanoTime() - start < FOREGROUND_TIME.toNanos());
    }

    List<SealedColumn> columns() {
        return columns;
    }

    /** Whether some values may not have been sealed again yet. */
    public boolean isUnfinished() {
        return keys.awaitResealing();
    }

    /** At a fixed rate, since tasks with a fixed delay share one thread, which a long pass would hold. */
    @Scheduled(initialDelayString = "30s", fixedRateString = "1m")
    void resume() {
        if (running.tryLock()) {
            try {
                passIfDue(() -> true);
            } finally {
                running.unlock();
            }
        }
    }

    private void passIfDue(BooleanSupplier hasTime) {
        MasterKeys.ResealPass pass = keys.duePass();
        if (pass.formerKeys().isEmpty()) {
            return;
        }
        boolean complete = true;
        for (SealedColumn column : columns) {
            complete &= reseal(column, hasTime);
        }
        if (complete) {
            keys.finish(pass);
        }
    }

    private boolean reseal(SealedColumn column, BooleanSupplier hasTime) {
        boolean complete = true;
        List<Row> rows = batch(column, Optional.empty());
        while (!rows.isEmpty()) {
            if (!hasTime.getAsBoolean()) {
                return false;
            }
            DataKeys dataKeys = keys.read();
            for (Row row : rows) {
                complete &= reseal(column, row, dataKeys);
            }
            rows = batch(column, Optional.of(rows.getLast().key()));
        }
        return complete;
    }

    private List<Row> batch(SealedColumn column, Optional<Object> after) {
        return jdbc.sql("SELECT %1$s, %2$s, %3$s FROM %4$s WHERE %3$s IS NOT NULL AND %5$s ORDER BY %2$s LIMIT %6$d"
                        .formatted(
                                column.source(),
                                column.primaryKey(),
                                column.column(),
                                column.table(),
                                after.isPresent() ? column.primaryKey() + " > ?" : "true",
                                BATCH))
                .params(after.stream().toList())
                .query((row, index) -> new Row(
                        row.getObject(2),
                        requireNonNull(column.context().mapRow(row, index)),
                        ByteString.copyFrom(row.getBytes(3))))
                .list();
    }

    /** Never waits for a lock, so it cannot deadlock with a call. False leaves the row to the next pass. */
    private boolean reseal(SealedColumn column, Row row, DataKeys dataKeys) {
        byte[] sealed = row.sealed().toByteArray();
        if (SealedBox.open(dataKeys.current(), row.context(), sealed).isPresent()) {
            return true;
        }
        Optional<Secret> value = dataKeys.open(row.context(), sealed);
        if (value.isEmpty()) {
            LOG.error("The sealed {} opens under no data key, so it was left as it is", row.context());
            return true;
        }
        return jdbc.sql("""
                        UPDATE %1$s SET %2$s = ?
                        WHERE %3$s = (SELECT %3$s FROM %1$s WHERE %3$s = ? AND %2$s = ? FOR NO KEY UPDATE SKIP LOCKED)""".formatted(column.table(), column.column(), column.primaryKey()))
                        .params(SealedBox.seal(dataKeys.current(), row.context(), value.get()), row.key(), sealed)
                        .update()
                == 1;
    }
}
