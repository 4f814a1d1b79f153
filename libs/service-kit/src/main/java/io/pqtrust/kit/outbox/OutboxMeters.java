package io.pqtrust.kit.outbox;

import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.database.DatabaseGauges;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.kit.telemetry.HistogramBuckets;
import io.pqtrust.kit.telemetry.Tags;
import io.pqtrust.kit.telemetry.Tracing;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Measures records between entering the outbox and leaving it. */
@Component
final class OutboxMeters {
    private record Route(String channel, LedgerRecord.KindCase kind) {}

    private final MeterRegistry meters;
    private final Tracing tracing;

    private final Clock clock;
    private final Map<LedgerRecord.KindCase, DistributionSummary> sizes = new ConcurrentHashMap<>();
    private final Map<Route, Timer> waits = new ConcurrentHashMap<>();

    OutboxMeters(
            MeterRegistry meters,
            DatabaseGauges gauges,
            Tracing tracing,
            OutboxStore store,
            Channels channels,
            Clock clock) {
        this.meters = meters;
        this.tracing = tracing;

        this.clock = clock;
        for (String channel : channels.all()) {
            gauges.of("pqtrust.outbox.depth", () -> store.depth(channel))
                    .description("Records that are not on the channel yet")
                    .tag("channel", channel)
                    .register(meters);
            gauges.of("pqtrust.outbox.age", () -> store.age(channel).toMillis() / 1000.0)
                    .description("How long the oldest record that is not on the channel yet has waited")
                    .baseUnit("seconds")
                    .tag("channel", channel)
                    .register(meters);
        }
    }

    void added(LedgerRecord record) {
        sizes.computeIfAbsent(record.getKindCase(), this::size).record(record.getSerializedSize());
    }

    void settled(CommittedEvent event, Instant added, @Nullable String traceparent) {
        if (event.hasPlacement()) {
            waits.computeIfAbsent(
                            new Route(event.getChannel(), event.getRecord().getKindCase()), this::timer)
                    .record(Duration.between(added, clock.instant()));
        }
        if (traceparent != null) {
            trace(event, added, traceparent);
        }
    }

    private void trace(CommittedEvent event, Instant added, String traceparent) {
        String name =
                event.hasPlacement() ? "anchor " + Tags.of(event.getRecord().getKindCase()) : "anchor";
        Span span = tracing.under(traceparent, name)
                .setStartTimestamp(added)
                .setAttribute("pqtrust.channel", event.getChannel())
                .startSpan();
        if (event.hasPlacement()) {
            span.setAttribute("pqtrust.transaction", event.getPlacement().getTxId())
                    .setAttribute("pqtrust.block", event.getPlacement().getBlock());
        } else {
            span.setStatus(StatusCode.ERROR);
        }
        span.end(clock.instant());
    }

    private DistributionSummary size(LedgerRecord.KindCase kind) {
        return DistributionSummary.builder("pqtrust.record.size")
                .description("Records as they enter the outbox")
                .baseUnit("bytes")
                .serviceLevelObjectives(HistogramBuckets.doubling(256, 1 << 20))
                .tag("kind", Tags.of(kind))
                .register(meters);
    }

    private Timer timer(Route route) {
        return HistogramBuckets.waiting("pqtrust.anchoring.duration")
                .description("From a record's entering the outbox until its sender hears that it is on the ledger")
                .tags("channel", route.channel(), "kind", Tags.of(route.kind()))
                .register(meters);
    }
}
