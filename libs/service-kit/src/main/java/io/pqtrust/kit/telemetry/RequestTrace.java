package io.pqtrust.kit.telemetry;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.pqtrust.crypto.Algorithm;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The request or event that this thread is working on. */
public final class RequestTrace {
    private static final ScopedValue<RequestTrace> CURRENT = ScopedValue.newInstance();

    private final Span span;
    private final @Nullable String parent;
    private @Nullable SpanContext ids;
    private @Nullable Algorithm algorithm;

    RequestTrace(Span span, @Nullable String parent) {
        this.span = span;
        this.parent = parent;
    }

    /** Names the algorithm of the key that the request is about, under which it is timed. The first one named stays. */
    public static void about(Algorithm algorithm) {
        RequestTrace activity = current();
        if (activity != null && activity.algorithm == null) {
            activity.algorithm = algorithm;
        }
    }

    /** What to store with work that goes on later, so that it joins this trace. Null unless the trace is recorded. */
    public static @Nullable String traceparent() {
        RequestTrace activity = current();
        return activity == null ? null : Traceparent.of(activity.span);
    }

    /** The same work, as a part of this thread's activity on whichever thread it runs. */
    public static <R> Supplier<R> carried(Supplier<R> work) {
        RequestTrace activity = current();
        return activity == null ? work : () -> activity.run(work);
    }

    static @Nullable RequestTrace current() {
        return CURRENT.isBound() ? CURRENT.get() : null;
    }

    <R> R run(Supplier<R> work) {
        return ScopedValue.where(CURRENT, this).call(work::get);
    }

    Span span() {
        return span;
    }

    @Nullable
    Algorithm algorithm() {
        return algorithm;
    }

    /** With tracing off, the ids are worked out only if something is logged, which few requests do. */
    SpanContext ids() {
        if (ids == null) {
            SpanContext known = span.getSpanContext().isValid() ? span.getSpanContext() : Traceparent.parse(parent);
            ids = known.isValid() ? known : Traceparent.fresh();
        }
        return ids;
    }
}
