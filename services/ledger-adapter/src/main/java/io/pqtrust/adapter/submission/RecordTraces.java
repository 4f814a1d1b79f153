package io.pqtrust.adapter.submission;

import com.google.protobuf.ByteString;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.telemetry.Tags;
import io.pqtrust.kit.telemetry.Tracing;
import io.pqtrust.pki.record.Records;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Carries a record's trace while it is pending. A transaction holds many records, so it appears in the trace of each. */
@Component
final class RecordTraces {
    private final JdbcClient jdbc;
    private final Tracing tracing;
    private final Clock clock;

    /** One attempt to submit a batch. It holds a span to start for each record that is traced. */
    record Attempt(Map<ByteString, SpanBuilder> spans) {
        void judged(List<BatchSubmitter.Result> batch) {
            for (BatchSubmitter.Result judged : batch) {
                SpanBuilder span = spans.get(judged.outcome().getRecordId());
                if (span != null) {
                    Verdict verdict = judged.outcome().getVerdict();
                    span.setAttribute("pqtrust.verdict", SubmissionMeters.name(verdict))
                            .startSpan()
                            .setStatus(verdict == Verdict.VERDICT_REJECTED ? StatusCode.ERROR : StatusCode.UNSET)
                            .end();
                }
            }
        }

        void failed(LedgerException.Stage stage) {
            spans.values()
                    .forEach(span -> span.setAttribute("pqtrust.stage", Tags.of(stage))
                            .startSpan()
                            .setStatus(StatusCode.ERROR)
                            .end());
        }
    }

    RecordTraces(JdbcClient jdbc, Tracing tracing, Clock clock) {
        this.jdbc = jdbc;
        this.tracing = tracing;
        this.clock = clock;
    }

    /** Call it once the record is pending, in the same transaction. */
    void keep(String channel, LedgerRecord record, @Nullable String traceparent) {
        if (traceparent != null && tracing.isOn()) {
            jdbc.sql("UPDATE pending SET traceparent = ? WHERE channel = ? AND record_id = ?")
                    .params(traceparent, channel, Records.id(record).toByteArray())
                    .update();
        }
    }

    Attempt begin(String channel, String contract, List<LedgerRecord> batch) {
        Map<ByteString, SpanBuilder> spans = new HashMap<>();
        if (tracing.isOn()) {
            jdbc.sql(
                            "SELECT record_id, traceparent FROM pending WHERE channel = :channel AND record_id = ANY (:ids) AND traceparent IS NOT NULL")
                    .param("channel", channel)
                    .param(
                            "ids",
                            batch.stream()
                                    .map(record -> Records.id(record).toByteArray())
                                    .toArray(byte[][]::new))
                    .query(row -> {
                        spans.put(
                                ByteString.copyFrom(row.getBytes("record_id")),
                                tracing.under(row.getString("traceparent"), "submit " + contract)
                                        .setSpanKind(SpanKind.CLIENT)
                                        .setStartTimestamp(clock.instant())
                                        .setAttribute("pqtrust.channel", channel)
                                        .setAttribute("pqtrust.batch.size", batch.size()));
                    });
        }
        return new Attempt(spans);
    }
}
