package io.pqtrust.kit.telemetry;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.opentelemetry.api.trace.Span;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.KeyOperation;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Times every use of a key, and shows it in the request's trace. */
@Component
public final class CryptoMeters implements KeyOperation.Interceptor, AutoCloseable {
    private record Labels(Algorithm algorithm, KeyOperation operation, String request) {}

    private final MeterRegistry meters;
    private final Tracing tracing;
    private final Map<Labels, Timer> timers = new ConcurrentHashMap<>();

    CryptoMeters(MeterRegistry meters, Tracing tracing) {
        this.meters = meters;
        this.tracing = tracing;
        KeyOperation.addInterceptor(this);
    }

    @Override
    public <T> T around(Algorithm algorithm, KeyOperation operation, Supplier<T> work) {
        String parent = Traceparent.current();
        Span span = parent == null
                ? Span.getInvalid()
                : tracing.under(parent, Tags.of(operation) + " " + algorithm).startSpan();
        long start = System.nanoTime();
        try {
            return work.get();
        } finally {
            long nanos = System.nanoTime() - start;
            span.end();
            timers.computeIfAbsent(new Labels(algorithm, operation, RequestTelemetry.currentOperation()), this::timer)
                    .record(nanos, TimeUnit.NANOSECONDS);
        }
    }

    @Override
    public void close() {
        KeyOperation.removeInterceptor(this);
    }

    private Timer timer(Labels labels) {
        return HistogramBuckets.keyOperation("pqtrust.crypto.duration")
                .description("One operation with a key, without its wait in a queue")
                .tags("algorithm", labels.algorithm().name(), "operation", Tags.of(labels.operation()))
                .tag("request", labels.request())
                .register(meters);
    }
}
