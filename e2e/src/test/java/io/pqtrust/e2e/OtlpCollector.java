package io.pqtrust.e2e;

import com.google.protobuf.ByteString;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/** An OTLP receiver on loopback, which lives as long as the tests do. */
final class OtlpCollector {
    private static final Queue<Received> SPANS = new ConcurrentLinkedQueue<>();

    record Received(String service, Span span) {
        String id() {
            return hex(span.getSpanId());
        }

        String parent() {
            return hex(span.getParentSpanId());
        }

        String attribute(String key) {
            return find(span.getAttributesList(), key);
        }

        @Override
        public String toString() {
            return service + ": " + span.getName();
        }
    }

    private OtlpCollector() {}

    /** Stacks that start from now on export here, but only the requests that ask for it with a sampled traceparent. */
    static void start() {
        try {
            HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            server.createContext("/v1/traces", OtlpCollector::receive);
            server.start();
            System.setProperty(
                    "otel.exporter.otlp.endpoint",
                    "http://127.0.0.1:" + server.getAddress().getPort());
            System.setProperty("otel.traces.sampler", "parentbased_always_off");
            System.setProperty("otel.bsp.schedule.delay", "200");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<Received> trace(String id) {
        return SPANS.stream()
                .filter(one -> hex(one.span().getTraceId()).equals(id))
                .toList();
    }

    private static void receive(HttpExchange exchange) throws IOException {
        try (exchange) {
            for (ResourceSpans sent : ExportTraceServiceRequest.parseFrom(exchange.getRequestBody())
                    .getResourceSpansList()) {
                String service = find(sent.getResource().getAttributesList(), "service.name");
                sent.getScopeSpansList()
                        .forEach(scope -> scope.getSpansList().forEach(span -> SPANS.add(new Received(service, span))));
            }
            exchange.sendResponseHeaders(200, -1);
        }
    }

    private static String find(List<KeyValue> attributes, String key) {
        return attributes.stream()
                .filter(attribute -> attribute.getKey().equals(key))
                .map(attribute -> attribute.getValue().getStringValue())
                .collect(Collectors.joining());
    }

    private static String hex(ByteString id) {
        return HexFormat.of().formatHex(id.toByteArray());
    }
}
