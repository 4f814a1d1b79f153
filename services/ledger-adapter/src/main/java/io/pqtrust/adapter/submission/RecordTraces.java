package io.pqtrust.adapter.submission;

import com.google.protobuf.ByteString;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.kit.telemetry.Tags;
import io.pqtrust.kit.telemetry.Tracing;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** A transaction holds many records, so it appears in the trace of each. */
@Component
final class RecordTraces {
    private final Tracing tracing;
    private final Clock clock;

    /** One attempt to submit a batch. It holds a span to start for each record that is traced. */
    record Attempt(Map<ByteString, SpanBuilder> spans) {
        void decided(List<BatchSubmitter.Result> batch) {
            for (BatchSubmitter.Result result : batch) {
                SpanBuilder span = spans.get(result.outcome().getRecordId());
                if (span != null) {
                    Verdict verdict = result.outcome().getVerdict();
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

    RecordTraces(Tracing tracing, Clock clock) {
        this.tracing = tracing;
        this.clock = clock;
    }

    Attempt begin(String channel, String contract, List<PendingRecord> batch) {
        Map<ByteString, SpanBuilder> spans = new HashMap<>();
        for (PendingRecord record : batch) {
            String traceparent = record.traceparent();
            if (traceparent != null && tracing.isOn()) {
                spans.put(
                        record.id(),
                        tracing.under(traceparent, "submit " + contract)
                                .setSpanKind(SpanKind.CLIENT)
                                .setStartTimestamp(clock.instant())
                                .setAttribute("pqtrust.channel", channel)
                                .setAttribute("pqtrust.batch.size", batch.size()));
            }
        }
        return new Attempt(spans);
    }
}
