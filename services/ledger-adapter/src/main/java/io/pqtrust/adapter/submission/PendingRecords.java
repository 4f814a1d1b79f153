package io.pqtrust.adapter.submission;

import com.google.protobuf.ByteString;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.adapter.ledger.LedgerSettings;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.kit.Sql;
import io.pqtrust.pki.record.Records;
import java.time.Clock;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Records that wait to be submitted. Keeping them here lets one wait for its dependency without holding up Kafka. */
@Component
public final class PendingRecords {
    private static final int BATCH_RECORDS = 200;

    /** A block holds each value twice, and must fit gRPC's default limit of 4 MB. */
    private static final int BATCH_BYTES = 1_500_000;

    private final JdbcClient jdbc;
    private final Clock clock;
    private final String channel;

    PendingRecords(JdbcClient jdbc, Clock clock, LedgerSettings settings, MeterRegistry meters) {
        this.jdbc = jdbc;
        this.clock = clock;
        this.channel = settings.channel();
        Gauge.builder("pqtrust.ledger.pending", this::count)
                .description("Records waiting to be submitted")
                .tag("channel", channel)
                .register(meters);
    }

    public long count() {
        return jdbc.sql("SELECT count(*) FROM pending WHERE channel = ?")
                .param(channel)
                .query(Long.class)
                .single();
    }

    void add(LedgerRecord record) {
        jdbc.sql(
                        "INSERT INTO pending (channel, record_id, contract, record, due_at) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING")
                .params(
                        channel,
                        Records.id(record).toByteArray(),
                        Contract.storing(record),
                        record.toByteArray(),
                        Sql.time(clock.instant()))
                .update();
    }

    /** Locks the oldest records that are due, as many as fit one transaction, and always the first. */
    List<LedgerRecord> claim(String contract) {
        return jdbc.sql("""
                        WITH due AS (
                            SELECT id, record FROM pending WHERE channel = ? AND contract = ? AND due_at <= ?
                            ORDER BY id LIMIT ? FOR UPDATE SKIP LOCKED
                        )
                        SELECT record FROM (
                            SELECT id, record, sum(length(record)) OVER (ORDER BY id) AS total, row_number() OVER (ORDER BY id) AS place FROM due
                        ) sized WHERE total <= ? OR place = 1 ORDER BY id""")
                .params(channel, contract, Sql.time(clock.instant()), BATCH_RECORDS, BATCH_BYTES)
                .query(Sql.message(LedgerRecord.parser()))
                .list();
    }

    /**
     * Tries the record again after 100 ms, then ever later, up to 13 s. A heartbeat is dropped by then, since a CA that
     * the ledger does not know would otherwise add one here every minute, for ever.
     */
    void defer(LedgerRecord record) {
        ByteString recordId = Records.id(record);
        if (record.hasHeartbeat()) {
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

    void remove(List<ByteString> recordIds) {
        byte[][] ids = recordIds.stream().map(ByteString::toByteArray).toArray(byte[][]::new);
        jdbc.sql("DELETE FROM pending WHERE channel = :channel AND record_id = ANY (:ids)")
                .param("channel", channel)
                .param("ids", ids)
                .update();
    }
}
