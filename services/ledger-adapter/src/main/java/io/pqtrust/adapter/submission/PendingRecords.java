package io.pqtrust.adapter.submission;

import com.google.protobuf.ByteString;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.database.DatabaseGauges;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.pki.record.Records;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * The queue of records to submit. It is a table, so a record can wait for its dependency or its channel without
 * blocking Kafka.
 */
@Component
public final class PendingRecords {
    private final JdbcClient jdbc;
    private final Clock clock;
    private final BatchSettings settings;

    PendingRecords(
            JdbcClient jdbc,
            Clock clock,
            BatchSettings settings,
            Channels channels,
            MeterRegistry meters,
            DatabaseGauges gauges) {
        this.jdbc = jdbc;
        this.clock = clock;
        this.settings = settings;
        for (String channel : channels.all()) {
            gauges.of("pqtrust.ledger.pending", () -> count(channel))
                    .description("Records waiting to be submitted")
                    .tag("channel", channel)
                    .register(meters);
        }
    }

    public long count(String channel) {
        return jdbc.sql("SELECT count(*) FROM pending WHERE channel = ?")
                .param(channel)
                .query(Long.class)
                .single();
    }

    /** A record that is already queued keeps its position, and may become urgent. */
    void add(String channel, LedgerRecord record, boolean urgent) {
        if (urgent) {
            jdbc.sql("""
                    UPDATE pending SET urgent = true WHERE id IN (
                        SELECT id FROM pending WHERE channel = ? AND record_id = ? AND NOT urgent FOR UPDATE SKIP LOCKED)""").params(channel, Records.id(record).toByteArray()).update();
        }
        jdbc.sql(
                        "INSERT INTO pending (channel, record_id, contract, record, urgent, due_at) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING")
                .params(
                        channel,
                        Records.id(record).toByteArray(),
                        Contract.storing(record),
                        record.toByteArray(),
                        urgent,
                        Sql.time(clock.instant()))
                .update();
    }

    void setTraceparent(String channel, LedgerRecord record, String traceparent) {
        jdbc.sql("UPDATE pending SET traceparent = ? WHERE channel = ? AND record_id = ?")
                .params(traceparent, channel, Records.id(record).toByteArray())
                .update();
    }

    /** The W3C trace context of those records that have one, by record id. */
    Map<ByteString, String> traceparents(String channel, List<LedgerRecord> records) {
        Map<ByteString, String> found = new HashMap<>();
        jdbc.sql(
                        "SELECT record_id, traceparent FROM pending WHERE channel = :channel AND record_id = ANY (:ids) AND traceparent IS NOT NULL")
                .param("channel", channel)
                .param("ids", array(records.stream().map(Records::id).toList()))
                .query(row -> {
                    found.put(ByteString.copyFrom(row.getBytes("record_id")), row.getString("traceparent"));
                });
        return found;
    }

    /** The id of the newest record, for {@link #anyUnderWay}. */
    long last() {
        return jdbc.sql("SELECT coalesce(max(id), 0) FROM pending")
                .query(Long.class)
                .single();
    }

    /**
     * Whether a CA's record up to this id is still likely to commit, or a move from the local ledger is in progress.
     * Records that were deferred four times, or set aside, do not count: their dependency may never arrive.
     */
    boolean anyUnderWay(String channel, long last) {
        return jdbc.sql("""
                        SELECT EXISTS (SELECT FROM pending WHERE channel = :channel AND contract = :contract AND id <= :last AND deferrals < 4)
                            OR EXISTS (SELECT FROM copies WHERE channel = :channel AND source IS NULL)""")
                .param("channel", channel)
                .param("contract", PqCa.NAME)
                .param("last", last)
                .query(Boolean.class)
                .single();
    }

    /** Passes the CAs' records up to this id to the reader, oldest first, in pages. */
    void forEachOfCa(String channel, long last, Consumer<List<LedgerRecord>> reader) {
        long after = 0;
        while (after < last) {
            NavigableMap<Long, LedgerRecord> page = new TreeMap<>();
            jdbc.sql(
                            "SELECT id, record FROM pending WHERE channel = ? AND contract = ? AND id > ? AND id <= ? ORDER BY id LIMIT 20")
                    .params(channel, PqCa.NAME, after, last)
                    .query(row -> {
                        page.put(row.getLong("id"), Records.stored(LedgerRecord.parser(), row.getBytes("record")));
                    });
            reader.accept(List.copyOf(page.values()));
            after = page.isEmpty() ? last : page.lastKey();
        }
    }

    /**
     * The oldest records of one priority that are due and not in flight, up to the first that overflows one
     * transaction. No backoff reaches 30 s, so a due time further ahead means that the clock was set back, and is
     * ignored.
     */
    List<LedgerRecord> due(String channel, String contract, boolean urgent, List<ByteString> inFlight) {
        return jdbc.sql("""
                        WITH due AS (
                            SELECT id, record FROM pending
                            WHERE channel = :channel AND contract = :contract AND urgent = :urgent
                                AND (deferrals = 0 OR due_at <= :now OR due_at > :now + interval '30 s')
                                AND record_id NOT IN (SELECT unnest(:inFlight))
                            ORDER BY id LIMIT :records
                        )
                        SELECT record FROM (
                            SELECT id, record, sum(length(record)) OVER (ORDER BY id) - length(record) AS before FROM due
                        ) sized WHERE before <= :bytes ORDER BY id""")
                .param("channel", channel)
                .param("contract", contract)
                .param("urgent", urgent)
                .param("now", Sql.time(clock.instant()))
                .param("inFlight", array(inFlight))
                .param("records", settings.records())
                .param("bytes", settings.bytes())
                .query(Sql.message(LedgerRecord.parser()))
                .list();
    }

    /**
     * Retries the record with exponential backoff, from 100 ms up to 13 s. A heartbeat or an audit head is dropped at
     * that limit, since a CA that the ledger does not know would otherwise add one every minute, without end.
     */
    void defer(String channel, LedgerRecord record) {
        ByteString recordId = Records.id(record);
        if (record.hasHeartbeat() || record.hasAuditHead()) {
            jdbc.sql("DELETE FROM pending WHERE channel = ? AND record_id = ? AND deferrals >= 7")
                    .params(channel, recordId.toByteArray())
                    .update();
        }
        jdbc.sql("""
                        UPDATE pending SET deferrals = deferrals + 1, due_at = ? + interval '100 ms' * power(2, least(deferrals, 7))
                        WHERE channel = ? AND record_id = ?""")
                .params(Sql.time(clock.instant()), channel, recordId.toByteArray())
                .update();
    }

    /**
     * Postpones a record that fails by itself. The first pause is only 1.6 s, since a valid record can also fail alone
     * while an outage ends or a peer catches up. Later pauses grow to 26 s, so that isolating it again seldom delays
     * other records.
     */
    void setAside(String channel, LedgerRecord record) {
        jdbc.sql("""
                        UPDATE pending SET deferrals = greatest(deferrals, 4) + 1,
                            due_at = ? + interval '100 ms' * power(2, least(greatest(deferrals, 4), 8))
                        WHERE channel = ? AND record_id = ?""")
                .params(Sql.time(clock.instant()), channel, Records.id(record).toByteArray())
                .update();
    }

    void remove(String channel, List<ByteString> recordIds) {
        jdbc.sql("DELETE FROM pending WHERE channel = :channel AND record_id = ANY (:ids)")
                .param("channel", channel)
                .param("ids", array(recordIds))
                .update();
    }

    private static byte[][] array(List<ByteString> recordIds) {
        return recordIds.stream().map(ByteString::toByteArray).toArray(byte[][]::new);
    }
}
