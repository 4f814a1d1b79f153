package io.pqtrust.kit.telemetry;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.sdk.trace.IdGenerator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A trace context as W3C's header spells it, which is also how it is stored and how it crosses Kafka. */
public final class Traceparent {
    public static final String HEADER = "traceparent";

    private static final TextMapGetter<String> ALONE = new TextMapGetter<>() {
        @Override
        public Iterable<String> keys(String value) {
            return List.of(HEADER);
        }

        @Override
        public @Nullable String get(@Nullable String value, String key) {
            return key.equals(HEADER) ? value : null;
        }
    };

    private Traceparent() {}

    /** What to store with work that goes on later, so that it joins the current trace. Null unless that is recorded. */
    public static @Nullable String current() {
        return of(Span.current());
    }

    /** One that is absent or malformed gives the invalid context, under which a span starts a new trace. */
    static SpanContext parse(@Nullable String value) {
        return Span.fromContext(W3CTraceContextPropagator.getInstance().extract(Context.root(), value, ALONE))
                .getSpanContext();
    }

    static @Nullable String of(Span span) {
        SpanContext ids = span.getSpanContext();
        return ids.isSampled()
                ? String.join(
                        "-",
                        "00",
                        ids.getTraceId(),
                        ids.getSpanId(),
                        ids.getTraceFlags().asHex())
                : null;
    }

    /** With tracing off, a span that records nothing. It gives the logs the caller's ids, or new ones. */
    static Span unrecorded(@Nullable String value) {
        SpanContext given = parse(value);
        IdGenerator ids = IdGenerator.random();
        return Span.wrap(SpanContext.create(
                given.isValid() ? given.getTraceId() : ids.generateTraceId(),
                given.isValid() ? given.getSpanId() : ids.generateSpanId(),
                TraceFlags.getDefault(),
                TraceState.getDefault()));
    }
}
