package io.pqtrust.kit.telemetry;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.json.JsonWriter;
import org.springframework.boot.logging.structured.StructuredLoggingJsonMembersCustomizer;

/** Adds the trace's ids to whatever a request logs.  */
public final class TraceIdLogFields implements StructuredLoggingJsonMembersCustomizer<Object> {
    @Override
    public void customize(JsonWriter.Members<Object> members) {
        members.add("trace_id", _ -> id(SpanContext::getTraceId)).whenNotNull();
        members.add("span_id", _ -> id(SpanContext::getSpanId)).whenNotNull();
    }

    private static @Nullable String id(Function<SpanContext, String> part) {
        SpanContext ids = Span.current().getSpanContext();
        return ids.isValid() ? part.apply(ids) : null;
    }
}
