package io.pqtrust.kit.outbox;

import com.google.protobuf.ByteString;
import io.pqtrust.api.event.v1.RecordEvent;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.StartupException;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.BulkStatement;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.pki.record.Records;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * The outbox's tables. Rows are sent through a window, much as in TCP: a channel has only a window of ordinary records under way,
 * so a backlog stays in the outbox, and an urgent record finds little ahead of it in Kafka. Records of one priority are
 * answered in order, so one is sent again when a later one has overtaken it, and not merely because it is slow.
 */
@Component
final class OutboxStore {
    private static final int BATCH_RECORDS = 200;
    private static final int BATCH_BYTES = 4 * 1024 * 1024;

    /** So many of the oldest and of the newest rows are sent again without having been overtaken, in case all were lost. */
    static final int PROBES = 10;

    /** The pause after a row's first send. It doubles with each of the next four. */
    private static final String PAUSE = "interval '15 seconds'";

    /** Takes the rows to note: a channel, a priority and the id that was answered. */
    private static final String NOTE_ANSWERED = """
            INSERT INTO kit.outbox_answered (channel, urgent, id) %s
            ON CONFLICT (channel, urgent) DO UPDATE SET id = greatest(excluded.id, outbox_answered.id)""";

    private static final String ROWS = "kit.outbox WHERE channel = :channel AND urgent = :urgent";
    private static final String SENT = ROWS + " AND sends > 0";
    private static final String ANSWERED =
            "coalesce((SELECT id FROM kit.outbox_answered WHERE channel = :channel AND urgent = :urgent), 0)";

    /** No pause is as long as 5 minutes, so such a time was set by a clock that has gone back since. */
    private static final String DUE = "(send_at <= :now OR send_at > :now + interval '5 minutes')";

    private static final String UNSENT = ROWS + " AND sends = 0 ORDER BY id LIMIT ";
    private static final String ROOM =
            "least(:records, greatest(0, :window - (SELECT count(*) FROM " + SENT + " AND id > " + ANSWERED + ")))";
    private static final String OVERDUE = """
            kit.outbox WHERE %3$s AND id = ANY (ARRAY(
                (SELECT id FROM %1$s AND id <= %2$s AND %3$s ORDER BY id LIMIT :records)
                UNION (SELECT id FROM %1$s AND id > %2$s ORDER BY id LIMIT :probes)
                UNION (SELECT id FROM %1$s ORDER BY id DESC LIMIT :probes)))
            ORDER BY id""".formatted(SENT, ANSWERED, DUE);

    private static final BulkStatement INSERT = new BulkStatement("""
            INSERT INTO kit.outbox (record_id, channel, record, created_at, urgent, series, traceparent, sends, send_at)
            SELECT *, added + sends * %s
            FROM unnest(?::bytea[], ?::text[], ?::bytea[], ?::timestamptz[], ?::boolean[], ?::text[], ?::text[], ?::int4[])
                AS given (id, channel, record, added, urgent, series, traceparent, sends)
            ON CONFLICT DO NOTHING""".formatted(PAUSE));

    private static final String SETTLE = """
            WITH settled AS (
                DELETE FROM kit.outbox WHERE record_id = ANY (:ids) AND channel = :channel
                RETURNING id, urgent, sends, record_id, series, created_at, traceparent
            ), noted AS (%s)
            SELECT urgent AND sends > 0 AS urgent, record_id, series, created_at, traceparent FROM settled""".formatted(NOTE_ANSWERED.formatted(
            "SELECT :channel, urgent, max(id) FROM settled WHERE sends > 0 GROUP BY urgent ORDER BY urgent"));

    /** A row that the caller is to send, or else to give back. */
    record Claimed(
            ByteString recordId,
            RecordEvent event,
            @Nullable String traceparent) {}

    /** How many more ordinary rows a channel's window takes, and whether any wait for that. */
    record Room(int rows, boolean backlog) {}

    /** A row that its channel has answered. One that is part of a series gets no anchor. */
    record Settled(
            ByteString recordId,
            boolean inSeries,
            Instant added,
            @Nullable String traceparent) {}

    private final JdbcClient jdbc;
    private final GroupCommit commits;
    private final Clock clock;
    private final int size;

    /**
     * @param size the most ordinary records that may be on their way to one channel. Keep it over twice {@code
     *     PQTRUST_BATCH_RECORDS} times {@code PQTRUST_BATCH_IN_FLIGHT}
     */
    OutboxStore(JdbcClient jdbc, GroupCommit commits, Clock clock, @Value("${pqtrust.outbox.window:2000}") int size) {
        if (size < 1) {
            throw new StartupException("PQTRUST_OUTBOX_WINDOW cannot be " + size + ".", "Set it to 1 or more.");
        }
        this.jdbc = jdbc;
        this.commits = commits;
        this.clock = clock;
        this.size = size;
    }

    /** @param claimed whether the caller sends the row itself, once it has committed */
    void insert(Claimed row, byte[] record, boolean claimed, @Nullable String series, CallContext call) {
        commits.add(
                call,
                INSERT,
                row.recordId(),
                row.event().getChannel(),
                record,
                clock.instant(),
                row.event().getUrgent(),
                series,
                row.traceparent(),
                claimed ? 1 : 0);
    }

    /** A row that is locked is being sent or settled, so it has left the backlog, and waiting for it could deadlock. */
    void expedite(ByteString recordId, CallContext call) {
        commits.add(call, """
                UPDATE kit.outbox SET id = DEFAULT, urgent = true, sends = 0
                WHERE id IN (SELECT id FROM kit.outbox WHERE record_id = ? AND NOT urgent FOR UPDATE SKIP LOCKED)""", (Object) recordId.toByteArray());
    }

    void deleteSeries(String series) {
        jdbc.sql("DELETE FROM kit.outbox WHERE series = ?").param(series).update();
    }

    /** Deletes the rows that a channel has answered, and moves its window on. */
    List<Settled> settle(String channel, Set<ByteString> recordIds) {
        List<Settled> settled = new ArrayList<>();
        var urgentAnswered = new AtomicBoolean();
        // A restored database hears of records that it has yet to send. That says nothing of earlier ones.
        jdbc.sql(SETTLE)
                .param("ids", recordIds.stream().map(ByteString::toByteArray).toArray(byte[][]::new))
                .param("channel", channel)
                .query(row -> {
                    settled.add(new Settled(
                            ByteString.copyFrom(row.getBytes("record_id")),
                            row.getString("series") != null,
                            Sql.instant(row, "created_at"),
                            row.getString("traceparent")));
                    urgentAnswered.compareAndSet(false, row.getBoolean("urgent"));
                });
        if (urgentAnswered.get()) {
            skipStalled(channel);
        }
        return settled;
    }

    boolean isEmpty() {
        return jdbc.sql("SELECT NOT EXISTS (SELECT FROM kit.outbox)")
                .query(Boolean.class)
                .single();
    }

    Room room(String channel) {
        return jdbc.sql("SELECT " + ROOM + " AS rows, EXISTS (SELECT FROM " + UNSENT + "1) AS backlog")
                .param("channel", channel)
                .param("urgent", false)
                .param("window", size)
                .param("records", size)
                .query((row, index) -> new Room(row.getInt("rows"), row.getBoolean("backlog")))
                .single();
    }

    long depth(String channel) {
        return jdbc.sql("SELECT count(*) FROM kit.outbox WHERE channel = ?")
                .param(channel)
                .query(Long.class)
                .single();
    }

    /** How long the channel's oldest row has waited. */
    Duration age(String channel) {
        return jdbc.sql("SELECT created_at FROM kit.outbox WHERE channel = ? ORDER BY id LIMIT 1")
                .param(channel)
                .query(OffsetDateTime.class)
                .optional()
                .map(oldest -> Duration.between(oldest.toInstant(), clock.instant()))
                .orElse(Duration.ZERO);
    }

    /** Urgent rows need no room, since kex-service reads its own CA's from Kafka while the ledger is down. */
    List<Claimed> claimUnsent(String channel, boolean urgent) {
        return claim(channel, urgent, UNSENT + (urgent ? ":records" : ROOM));
    }

    List<Claimed> claimOverdue(String channel, boolean urgent) {
        return claim(channel, urgent, OVERDUE);
    }

    /** For rows that Kafka did not take. */
    void giveBack(String channel, List<Claimed> rows) {
        if (!rows.isEmpty()) {
            jdbc.sql(
                            "UPDATE kit.outbox SET send_at = ?, sends = greatest(sends - 1, 0) WHERE record_id = ANY (?) AND channel = ?")
                    .params(
                            Sql.time(clock.instant()),
                            rows.stream()
                                    .map(row -> row.recordId().toByteArray())
                                    .toArray(byte[][]::new),
                            channel)
                    .update();
        }
    }

    /** Ends the pause of every row that has been sent. */
    void expireAll() {
        jdbc.sql("""
                UPDATE kit.outbox SET send_at = ?, sends = 1
                WHERE id IN (SELECT id FROM kit.outbox WHERE sends > 0 FOR UPDATE SKIP LOCKED)""").param(Sql.time(clock.instant())).update();
    }

    /**
     * For when the channel has answered an urgent row, and so works. If even the newest ordinary row has had to be sent
     * again, the window holds records that the contracts keep deferring, and those must not shut it for good.
     */
    private void skipStalled(String channel) {
        String stalled = "SELECT :channel, :urgent, id FROM (SELECT id, sends FROM " + SENT
                + " ORDER BY id DESC LIMIT 1) newest WHERE sends > 1";
        jdbc.sql(NOTE_ANSWERED.formatted(stalled))
                .param("channel", channel)
                .param("urgent", false)
                .update();
    }

    /** Counting the send is the claim, so no lock is held while Kafka is waited for. */
    private List<Claimed> claim(String channel, boolean urgent, String rows) {
        return jdbc.sql("""
                        WITH due AS (
                            SELECT id, length(record) AS size FROM %s FOR UPDATE SKIP LOCKED
                        ), sized AS (
                            SELECT id, sum(size) OVER (ORDER BY id) AS total FROM due
                        ), claimed AS (
                            UPDATE kit.outbox
                            SET sends = sends + 1, send_at = :now + %s * power(2, least(sends, 4))
                            WHERE id = ANY (ARRAY(SELECT id FROM sized WHERE total <= :bytes))
                            RETURNING id, record_id, record, traceparent
                        )
                        SELECT record_id, record, traceparent FROM claimed ORDER BY id""".formatted(rows, PAUSE))
                .param("now", Sql.time(clock.instant()))
                .param("channel", channel)
                .param("urgent", urgent)
                .param("window", size)
                .param("probes", PROBES)
                .param("records", BATCH_RECORDS)
                .param("bytes", BATCH_BYTES)
                .query((row, index) -> new Claimed(
                        ByteString.copyFrom(row.getBytes("record_id")),
                        RecordEvent.newBuilder()
                                .setRecord(Records.stored(LedgerRecord.parser(), row.getBytes("record")))
                                .setChannel(channel)
                                .setUrgent(urgent)
                                .build(),
                        row.getString("traceparent")))
                .list();
    }
}
