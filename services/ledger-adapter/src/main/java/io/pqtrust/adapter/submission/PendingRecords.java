package io.pqtrust.adapter.submission;

import com.google.protobuf.ByteString;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.database.DatabaseGauges;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.pki.record.Records;
import java.time.Clock;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * The records that wait to be submitted. They are in a table, so a record can wait for its dependency or its channel
 * without blocking Kafka.
 */
@Component
public final class PendingRecords {
    /** No backoff reaches 30 s, so a due time further ahead means that the clock was set back, and is ignored. */
    private static final String DUE = "(deferrals = 0 OR due_at <= :now OR due_at > :now + interval '30 s')";

    private static final String DUE_RECORDS = """
            WITH due AS (
                SELECT id, record_id, record, traceparent FROM pending
                WHERE channel = :channel AND contract = :contract AND urgent = :urgent AND %s
                    AND record_id NOT IN (SELECT unnest(:inFlight))
                ORDER BY id LIMIT :records
            )
            SELECT record, record_id, traceparent FROM (
                SELECT *, sum(length(record)) OVER (ORDER BY id) - length(record) AS before FROM due
            ) sized WHERE before <= :bytes ORDER BY id""".formatted(DUE);

    private static final String NEXT_DUE = """
            WITH waiting AS NOT MATERIALIZED (
                SELECT deferrals, due_at FROM pending
                WHERE channel = :channel AND contract = :contract AND record_id NOT IN (SELECT unnest(:inFlight))
            )
            SELECT CASE WHEN EXISTS (SELECT FROM waiting WHERE %s) THEN :now ELSE (SELECT min(due_at) FROM waiting) END""".formatted(DUE);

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
    void add(String channel, String contract, List<PendingRecord> records, boolean urgent) {
        jdbc.sql("""
                        WITH expedited AS (
                            UPDATE pending SET urgent = true WHERE :urgent AND id = ANY (ARRAY(
                                SELECT id FROM pending WHERE channel = :channel AND record_id = ANY (:ids) AND NOT urgent
                                FOR UPDATE SKIP LOCKED))
                        )
                        INSERT INTO pending (channel, contract, urgent, due_at, record_id, record, traceparent)
                        SELECT :channel, :contract, :urgent, :now, * FROM unnest(:ids, :records, :traceparents)
                        ON CONFLICT DO NOTHING""")
                .param("channel", channel)
                .param("contract", contract)
                .param("urgent", urgent)
                .param("now", Sql.time(clock.instant()))
                .param("ids", ids(records))
                .param(
                        "records",
                        records.stream().map(one -> one.record().toByteArray()).toArray(byte[][]::new))
                .param(
                        "traceparents",
                        records.stream().map(PendingRecord::traceparent).toArray(String[]::new))
                .update();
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

    /** The oldest records of one priority that are due and not in flight, up to the first that overflows one transaction. */
    List<PendingRecord> due(String channel, String contract, boolean urgent, Set<ByteString> inFlight) {
        return waiting(DUE_RECORDS, channel, contract, inFlight)
                .param("urgent", urgent)
                .param("records", settings.records())
                .param("bytes", settings.bytes())
                .query((row, _) -> new PendingRecord(
                        ByteString.copyFrom(row.getBytes("record_id")),
                        Records.stored(LedgerRecord.parser(), row.getBytes("record")),
                        row.getString("traceparent")))
                .list();
    }

    /** How long it is until a record that is not in flight is due, which is not positive if one is. Empty if none waits. */
    Optional<Duration> untilDue(String channel, String contract, Set<ByteString> inFlight) {
        return waiting(NEXT_DUE, channel, contract, inFlight)
                .query(OffsetDateTime.class)
                .optional()
                .map(due -> Duration.between(clock.instant(), due.toInstant()).truncatedTo(ChronoUnit.MILLIS));
    }

    /**
     * Retries the records with exponential backoff, from 100 ms up to 13 s. A heartbeat or an audit head is dropped at
     * that limit, since a CA that the ledger does not know would otherwise add one every minute, without end.
     */
    void defer(String channel, List<PendingRecord> records) {
        List<PendingRecord> periodic = records.stream()
                .filter(one -> one.record().hasHeartbeat() || one.record().hasAuditHead())
                .toList();
        if (!periodic.isEmpty()) {
            jdbc.sql("DELETE FROM pending WHERE channel = ? AND record_id = ANY (?) AND deferrals >= 7")
                    .params(channel, ids(periodic))
                    .update();
        }
        jdbc.sql("""
                        UPDATE pending SET deferrals = deferrals + 1, due_at = ? + interval '100 ms' * power(2, least(deferrals, 7))
                        WHERE channel = ? AND record_id = ANY (?)""").params(Sql.time(clock.instant()), channel, ids(records)).update();
    }

    /**
     * Postpones a record that fails by itself. The first pause is only 1.6 s, since a valid record can also fail alone
     * while an outage ends or a peer catches up. Later pauses grow to 26 s, so that isolating it again seldom delays
     * other records.
     */
    void setAside(String channel, PendingRecord record) {
        jdbc.sql("""
                        UPDATE pending SET deferrals = greatest(deferrals, 4) + 1,
                            due_at = ? + interval '100 ms' * power(2, least(greatest(deferrals, 4), 8))
                        WHERE channel = ? AND record_id = ?""")
                .params(Sql.time(clock.instant()), channel, record.id().toByteArray())
                .update();
    }

    void remove(String channel, List<PendingRecord> records) {
        jdbc.sql("DELETE FROM pending WHERE channel = ? AND record_id = ANY (?)")
                .params(channel, ids(records))
                .update();
    }

    private JdbcClient.StatementSpec waiting(String query, String channel, String contract, Set<ByteString> inFlight) {
        return jdbc.sql(query)
                .param("channel", channel)
                .param("contract", contract)
                .param("now", Sql.time(clock.instant()))
                .param(
                        "inFlight",
                        inFlight.stream().map(ByteString::toByteArray).toArray(byte[][]::new));
    }

    private static byte[][] ids(List<PendingRecord> records) {
        return records.stream().map(record -> record.id().toByteArray()).toArray(byte[][]::new);
    }
}
