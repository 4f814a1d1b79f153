package io.pqtrust.kit.outbox;

import com.google.protobuf.ByteString;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.Sql;
import io.pqtrust.pki.record.Records;
import java.time.Clock;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Records on their way to the ledger. A row commits with the change that it announces, and stays until it is settled. */
@Component
public final class Outbox {
    private final JdbcClient jdbc;
    private final OutboxRelay relay;
    private final Clock clock;

    Outbox(JdbcClient jdbc, OutboxRelay relay, Clock clock, MeterRegistry meters) {
        this.jdbc = jdbc;
        this.relay = relay;
        this.clock = clock;
        Gauge.builder(
                        "pqtrust.outbox.depth",
                        () -> jdbc.sql("SELECT count(*) FROM kit.outbox")
                                .query(Long.class)
                                .single())
                .description("Records that are not on the ledger yet")
                .register(meters);
    }

    /** Returns the record's id, by which {@link Anchors} follows it. */
    public ByteString add(LedgerRecord record) {
        return insert(record, null);
    }

    /** Adds a record that makes the waiting one of its series worthless, as a heartbeat does. It gets no anchor. */
    public void replace(String series, LedgerRecord record) {
        jdbc.sql("DELETE FROM kit.outbox WHERE series = ?").param(series).update();
        insert(record, series);
    }

    /** Drops the row that the event answers, and returns whether its record is one whose anchor is kept. */
    boolean settle(CommittedEvent event) {
        return jdbc.sql("DELETE FROM kit.outbox WHERE record_id = ? RETURNING series IS NULL")
                .param(event.getOutcome().getRecordId().toByteArray())
                .query(Boolean.class)
                .optional()
                .orElse(false);
    }

    private ByteString insert(LedgerRecord record, @Nullable String series) {
        if (!TransactionSynchronizationManager.isActualTransactionActive()) {
            throw new IllegalStateException(
                    "a record enters the outbox in the transaction of the change that it announces");
        }
        Records.requireFits(record);
        ByteString id = Records.id(record);
        OffsetDateTime now = Sql.time(clock.instant());
        jdbc.sql(
                        "INSERT INTO kit.outbox (record_id, record, created_at, send_at, series) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING")
                .params(id.toByteArray(), record.toByteArray(), now, now)
                .param(series)
                .update();
        relay.wake();
        return id;
    }
}
