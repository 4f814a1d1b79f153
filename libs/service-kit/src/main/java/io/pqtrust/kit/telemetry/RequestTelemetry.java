package io.pqtrust.kit.telemetry;

import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Algorithm;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Times and traces requests. Every label comes from a fixed set, so no caller can add a series of its choosing. */
@Component
public final class RequestTelemetry {
    /** The operation of a request that matches no route. */
    public static final String UNKNOWN = "unknown";

    private static final ContextKey<String> OPERATION = ContextKey.named("operation");

    public enum Protocol {
        REST,
        GRPC
    }

    private enum Outcome {
        OK,
        REFUSED,
        THROTTLED,
        FAILED;

        static Outcome of(@Nullable ProblemCode problem) {
            if (problem == null) {
                return OK;
            }
            if (problem.httpStatus() == 429) {
                return THROTTLED;
            }
            return problem.httpStatus() < 500 ? REFUSED : FAILED;
        }
    }

    /** What a request has found out about itself by the time that it ends. */
    public interface Facts {
        Facts NONE = new Facts() {};

        default @Nullable Algorithm algorithmLabel() {
            return null;
        }

        default @Nullable Algorithm signatureLabel() {
            return null;
        }

        /** The time for which it waited at its caller's wish, which is no latency. */
        default long waitedNanos() {
            return 0;
        }

        /** The size of its request and its response together, in protobuf's encoding. */
        default long messageBytes() {
            return 0;
        }
    }

    private record Labels(
            String operation,
            @Nullable Algorithm algorithm,
            @Nullable Algorithm signature,
            Protocol protocol,
            Outcome outcome) {}

    private final MeterRegistry meters;
    private final Tracing tracing;
    private final Map<Labels, Timer> timers = new ConcurrentHashMap<>();
    private final Map<Labels, DistributionSummary> sizes = new ConcurrentHashMap<>();

    RequestTelemetry(MeterRegistry meters, Tracing tracing) {
        this.meters = meters;
        this.tracing = tracing;
    }

    /** That of the request for which this thread works, or {@code none}. */
    static String currentOperation() {
        return Objects.requireNonNullElse(Context.current().get(OPERATION), "none");
    }

    /** Runs a request under its span. Anything it throws but a problem counts as the service's failure. */
    public <R> R watch(
            String operation, Protocol protocol, @Nullable String traceparent, Facts facts, Supplier<R> request) {
        long start = System.nanoTime();
        Span span = tracing.isOn()
                ? tracing.under(traceparent, operation)
                        .setSpanKind(SpanKind.SERVER)
                        .startSpan()
                : Traceparent.unrecorded(traceparent);
        ProblemCode problem = ProblemCode.INTERNAL;
        try (var _ = Context.current().with(span).with(OPERATION, operation).makeCurrent()) {
            R answer = request.get();
            problem = null;
            return answer;
        } catch (ProblemException e) {
            problem = e.problemCode();
            throw e;
        } finally {
            var labels = new Labels(
                    operation, facts.algorithmLabel(), facts.signatureLabel(), protocol, Outcome.of(problem));
            timers.computeIfAbsent(labels, this::timer)
                    .record(System.nanoTime() - start - facts.waitedNanos(), TimeUnit.NANOSECONDS);
            if (problem == null && facts.messageBytes() > 0) {
                sizes.computeIfAbsent(labels, this::size).record((double) facts.messageBytes());
            }
            if (span.isRecording()) {
                end(span, labels, problem);
            }
        }
    }

    /** A problem's detail may quote the caller, so only its code is exported. */
    private static void end(Span span, Labels labels, @Nullable ProblemCode problem) {
        span.setAttribute("pqtrust.algorithm", nameOf(labels.algorithm()))
                .setAttribute("pqtrust.protocol", Tags.of(labels.protocol()))
                .setAttribute("pqtrust.outcome", Tags.of(labels.outcome()));
        if (problem != null) {
            span.setAttribute("pqtrust.problem", problem.text());
        }
        if (labels.outcome() == Outcome.FAILED) {
            span.setStatus(StatusCode.ERROR);
        }
        span.end();
    }

    private static String nameOf(@Nullable Algorithm algorithm) {
        return algorithm == null ? "none" : algorithm.name();
    }

    private DistributionSummary size(Labels labels) {
        return DistributionSummary.builder("pqtrust.request.size")
                .description("A request that succeeded and its response together, in protobuf's encoding")
                .baseUnit("bytes")
                .tag("operation", labels.operation())
                .tag("algorithm", nameOf(labels.algorithm()))
                .tag("signature", nameOf(labels.signature()))
                .register(meters);
    }

    private Timer timer(Labels labels) {
        return HistogramBuckets.work("pqtrust.request.duration")
                .description(
                        "A request, from its routing until its answer is ready, without the time that it was asked to wait")
                .tag("operation", labels.operation())
                .tag("algorithm", nameOf(labels.algorithm()))
                .tag("signature", nameOf(labels.signature()))
                .tag("protocol", Tags.of(labels.protocol()))
                .tag("outcome", Tags.of(labels.outcome()))
                .register(meters);
    }
}
