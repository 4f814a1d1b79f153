package io.pqtrust.kit.outbox;

import io.pqtrust.api.event.v1.RecordEvent;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.pki.record.Records;
import java.time.Clock;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Sends the outbox to Kafka. What is not settled is sent again, ever more rarely, so even Kafka's data may be lost. */
@Component
final class OutboxRelay extends Worker {
    /** One key for all, so that they keep their order even on a topic with several partitions. */
    static final String KEY = "records";

    private static final int BATCH_RECORDS = 200;
    private static final int BATCH_BYTES = 4 * 1024 * 1024;

    private final JdbcClient jdbc;
    private final Topics topics;
    private final Channels channels;
    private final Clock clock;

    private record Row(
            long id,
            String channel,
            LedgerRecord record,
            @Nullable String traceparent) {}

    OutboxRelay(JdbcClient jdbc, Topics topics, Channels channels, Clock clock) {
        super("outbox-relay", Duration.ofSeconds(1));
        this.jdbc = jdbc;
        this.topics = topics;
        this.channels = channels;
        this.clock = clock;
    }

    @Override
    protected boolean step() {
        OffsetDateTime now = Sql.time(clock.instant());
        List<Row> rows = claim(now);
        publish(rows, now);
        if (failure().isPresent() && !rows.isEmpty()) {
            // Kafka may have come back without its data, and a record's next turn may be minutes away.
            jdbc.sql(
                            "UPDATE kit.outbox SET send_at = ?, sends = 0 WHERE id IN (SELECT id FROM kit.outbox WHERE sends > 0 AND id <> ALL (?) FOR UPDATE SKIP LOCKED)")
                    .params(now, rows.stream().mapToLong(Row::id).toArray())
                    .update();
        }
        return !rows.isEmpty();
    }

    private void publish(List<Row> rows, OffsetDateTime now) {
        try {
            topics.publish(
                    Topic.RECORDS,
                    KEY,
                    rows.stream()
                            .map(row -> RecordEvent.newBuilder()
                                    .setRecord(row.record())
                                    .setChannel(row.channel())
                                    .build())
                            .toList(),
                    at -> rows.get(at).traceparent());
        } catch (RuntimeException e) {
            jdbc.sql("UPDATE kit.outbox SET send_at = ?, sends = sends - 1 WHERE id = ANY (?)")
                    .params(now, rows.stream().mapToLong(Row::id).toArray())
                    .update();
            throw e;
        }
    }

    /** Moving the time of the next send is the claim, so no lock is held while Kafka is waited for. */
    private List<Row> claim(OffsetDateTime now) {
        return jdbc.sql("""
                        WITH due AS (
                            SELECT id, length(record) AS size FROM kit.outbox WHERE send_at <= :now AND channel IN (:channels)
                            ORDER BY send_at, id LIMIT :records FOR UPDATE SKIP LOCKED
                        ), sized AS (
                            SELECT id, sum(size) OVER (ORDER BY id) AS total FROM due
                        ), claimed AS (
                            UPDATE kit.outbox
                            SET sends = sends + 1, send_at = :now + interval '15 seconds' * power(2, least(sends, 4))
                            WHERE id IN (SELECT id FROM sized WHERE total <= :bytes)
                            RETURNING id, channel, record, traceparent
                        )
                        SELECT id, channel, record, traceparent FROM claimed ORDER BY id""")
                .param("now", now)
                .param("channels", channels.all())
                .param("records", BATCH_RECORDS)
                .param("bytes", BATCH_BYTES)
                .query((row, index) -> new Row(
                        row.getLong("id"),
                        row.getString("channel"),
                        Records.stored(LedgerRecord.parser(), row.getBytes("record")),
                        row.getString("traceparent")))
                .list();
    }
}
