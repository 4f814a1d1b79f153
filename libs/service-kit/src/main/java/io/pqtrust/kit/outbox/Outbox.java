package io.pqtrust.kit.outbox;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.database.DatabaseGauges;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.kit.telemetry.Traceparent;
import io.pqtrust.pki.record.Records;
import java.time.Clock;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Records on their way to the ledger, with a row for each channel. A row commits with the change that it announces, and
 * stays until its channel has settled it.
 */
@Component
public final class Outbox {
    private final JdbcClient jdbc;
    private final GroupCommit inserts;
    private final OutboxRelay relay;
    private final SendWindow window;
    private final Channels channels;
    private final Clock clock;
    private final OutboxMeters measured;

    Outbox(
            JdbcClient jdbc,
            GroupCommit inserts,
            OutboxRelay relay,
            SendWindow window,
            Channels channels,
            Clock clock,
            MeterRegistry meters,
            DatabaseGauges gauges,
            OutboxMeters measured) {
        this.measured = measured;
        this.jdbc = jdbc;
        this.inserts = inserts;
        this.relay = relay;
        this.window = window;
        this.channels = channels;
        this.clock = clock;
        for (String channel : channels.all()) {
            gauges.of("pqtrust.outbox.depth", () -> depth(channel))
                    .description("Records that are not on the channel yet")
                    .tag("channel", channel)
                    .register(meters);
        }
    }

    /** Returns the record's id, by which {@link Anchors} follows it. */
    public ByteString add(LedgerRecord record) {
        return insert(record, false, null);
    }

    /** The same for a record that must not wait behind a backlog: a status, or what a status depends on. */
    public ByteString addUrgent(LedgerRecord record) {
        return insert(record, true, null);
    }

    /**
     * Makes a record urgent if it still waits, and queues it as if it had been added now. A row that is locked is being sent
     * or settled, so it has left the backlog, and waiting for it could deadlock.
     */
    public void expedite(ByteString recordId) {
        jdbc.sql("""
                UPDATE kit.outbox SET id = DEFAULT, urgent = true, sends = 0
                WHERE id IN (SELECT id FROM kit.outbox WHERE record_id = ? AND NOT urgent FOR UPDATE SKIP LOCKED)""").param(recordId.toByteArray()).update();
        relay.wake();
    }

    /** Adds an urgent record that makes the waiting one of its series worthless, as a heartbeat does. */
    public void replace(String series, LedgerRecord record) {
        jdbc.sql("DELETE FROM kit.outbox WHERE series = ?").param(series).update();
        insert(record, true, series);
    }

    /** Drops the rows that one channel's events answer, and returns the ids of those records whose anchors are kept. */
    Set<ByteString> settle(String channel, List<CommittedEvent> events) {
        Map<ByteString, CommittedEvent> answers = new HashMap<>();
        events.forEach(event -> answers.putIfAbsent(event.getOutcome().getRecordId(), event));
        Set<ByteString> kept = new HashSet<>();
        Map<Boolean, Long> newest = new HashMap<>();
        jdbc.sql(
                        "DELETE FROM kit.outbox WHERE record_id = ANY (:ids) AND channel = :channel RETURNING id, urgent, sends, record_id, series, created_at, traceparent")
                .param(
                        "ids",
                        answers.keySet().stream().map(ByteString::toByteArray).toArray(byte[][]::new))
                .param("channel", channel)
                .query(row -> {
                    ByteString id = ByteString.copyFrom(row.getBytes("record_id"));
                    measured.settled(
                            requireNonNull(answers.get(id)),
                            Sql.instant(row, "created_at"),
                            row.getString("traceparent"));
                    if (row.getString("series") == null) {
                        kept.add(id);
                    }
                    // A restored database hears of records that it has yet to send, which says nothing of those before
                    // them.
                    if (row.getInt("sends") > 0) {
                        newest.merge(row.getBoolean("urgent"), row.getLong("id"), Math::max);
                    }
                });
        newest.forEach((urgent, id) -> window.answered(channel, urgent, id));
        if (newest.containsKey(true)) {
            window.skipStalled(channel);
        }
        if (!newest.isEmpty()) {
            relay.wake();
        }
        return kept;
    }

    private ByteString insert(LedgerRecord record, boolean urgent, @Nullable String series) {
        if (!GroupCommit.areAtomic()) {
            throw new IllegalStateException(
                    "a record enters the outbox in the transaction of the change that it announces");
        }
        Records.requireFits(record);
        ByteString id = Records.id(record);
        OffsetDateTime now = Sql.time(clock.instant());
        for (String channel : channels.all()) {
            inserts.add(
                    """
                    INSERT INTO kit.outbox (record_id, channel, record, created_at, send_at, urgent, series, traceparent)
                    VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING""",
                    id.toByteArray(),
                    channel,
                    record.toByteArray(),
                    now,
                    now,
                    urgent,
                    series,
                    Traceparent.current());
        }
        measured.added(record);
        relay.wake();
        return id;
    }

    private long depth(String channel) {
        return jdbc.sql("SELECT count(*) FROM kit.outbox WHERE channel = ?")
                .param(channel)
                .query(Long.class)
                .single();
    }
}
