package io.pqtrust.kit.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.opentelemetry.api.trace.Span;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.kit.StartupException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;

/** What holds with tracing off or misconfigured. TelemetryIT follows a trace through the stack. */
class TracingTest {
    private static final String TRACE = "0123456789abcdef0123456789abcdef";
    private static final String SAMPLED = "00-" + TRACE + "-0123456789abcdef-01";

    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final Tracing off = new Tracing(settings(Map.of("otel.exporter.otlp.endpoint", " ")));
    private final RequestTelemetry requests = new RequestTelemetry(meters, off);

    @Test
    void without_an_endpoint_nothing_is_carried_but_logs_get_the_callers_trace() {
        assertThat(off.isOn()).isFalse();
        assertThat(requests.watch(
                        "Op",
                        RequestTelemetry.Protocol.REST,
                        SAMPLED,
                        RequestTelemetry.Facts.NONE,
                        Traceparent::current))
                .isNull();
        assertThat(loggedTrace(SAMPLED)).isEqualTo(TRACE);
    }

    @ParameterizedTest
    @NullAndEmptySource
    @ValueSource(strings = {"nonsense", SAMPLED + "\n", "00-" + TRACE + "-0000000000000000-01"})
    void a_request_without_a_usable_traceparent_gets_an_id_of_its_own(String header) {
        assertThat(loggedTrace(header)).matches("[0-9a-f]{32}").isNotIn(TRACE, loggedTrace(header));
    }

    @Test
    void an_endpoint_that_is_no_url_stops_start_up() {
        assertThatThrownBy(() -> new Tracing(settings(Map.of("otel.exporter.otlp.endpoint", "no url"))))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining("must be a valid URL");
    }

    @ParameterizedTest
    @CsvSource({"INVALID_REQUEST, refused", "OVERLOADED, throttled", "UNAVAILABLE, failed"})
    void a_problem_is_timed_under_whose_fault_it_is(ProblemCode code, String outcome) {
        assertThatThrownBy(() -> requests.watch(
                        "Op",
                        RequestTelemetry.Protocol.GRPC,
                        null,
                        new RequestTelemetry.Facts() {
                            @Override
                            public Algorithm algorithmLabel() {
                                return Catalogue.ML_KEM_768;
                            }
                        },
                        () -> {
                            throw new ProblemException(code, "no");
                        }))
                .hasMessageContaining("no");

        Timer timer = meters.get("pqtrust.request.duration")
                .tags("operation", "Op", "protocol", "grpc", "algorithm", "ML-KEM-768", "outcome", outcome)
                .timer();
        assertThat(timer.count()).isOne();
        assertThat(timer.takeSnapshot().histogramCounts())
                .extracting(bucket -> bucket.bucket(TimeUnit.MICROSECONDS))
                .contains(25.0, 50.0, 100.0, 2.5e6, 5e6, 1e7);
    }

    private String loggedTrace(String header) {
        return requests.watch(
                "Op",
                RequestTelemetry.Protocol.REST,
                header,
                RequestTelemetry.Facts.NONE,
                () -> Span.current().getSpanContext().getTraceId());
    }

    /** These alone, whatever the machine's own variables say. */
    private static Environment settings(Map<String, Object> values) {
        var environment = new AbstractEnvironment() {};
        environment.getPropertySources().addFirst(new MapPropertySource("test", values));
        return environment;
    }
}
