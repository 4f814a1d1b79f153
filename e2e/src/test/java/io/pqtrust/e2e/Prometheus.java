package io.pqtrust.e2e;

import static io.pqtrust.e2e.Timeouts.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.process.Signal;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real Prometheus, from the folder in PROMETHEUS_BIN, that scrapes the stack every second and has the alert rules. */
final class Prometheus implements AutoCloseable {
    static final Path CHART = Stack.CHECKOUT.resolve("helm/pqtrust");

    private final Process process;
    private final Rest api;

    Prometheus(Stack stack) throws IOException {
        Path dir =
                Files.createDirectories(stack.dir().resolveSibling(stack.dir().getFileName() + "-prometheus"));
        List<Map<String, Object>> jobs = Stream.of(Service.values())
                .map(service -> Map.<String, Object>of(
                        "job_name", service.toString(),
                        "metrics_path", "/actuator/prometheus",
                        "static_configs",
                                List.of(Map.of(
                                        "targets",
                                                List.of(URI.create(stack.setting(service.variable(Protocol.REST)))
                                                        .getAuthority()),
                                        "labels", Map.of("namespace", "pqtrust")))))
                .toList();
        Path settings = dir.resolve("prometheus.json");
        JsonMapper.shared()
                .writeValue(
                        settings,
                        Map.of(
                                "global", Map.of("scrape_interval", "1s", "evaluation_interval", "1s"),
                                "rule_files",
                                        List.of(CHART.resolve("alerts/rules.yaml")
                                                .toString()),
                                "scrape_configs", jobs));
        String address = "127.0.0.1:" + FreePorts.find();
        api = new Rest("http://" + address + "/api/v1/", Map.of());
        process = new ProcessBuilder(
                        program("prometheus"),
                        "--config.file=" + settings,
                        "--storage.tsdb.path=" + Files.createTempDirectory(dir, "data"),
                        "--web.listen-address=" + address)
                .redirectErrorStream(true)
                .redirectOutput(dir.resolve("prometheus.log").toFile())
                .start();
    }

    static String program(String name) {
        String folder = System.getProperty("prometheus.bin", System.getenv("PROMETHEUS_BIN"));
        assertThat(folder)
                .as("PROMETHEUS_BIN, the folder of prometheus and promtool")
                .isNotBlank();
        return Path.of(folder, name).toString();
    }

    /** Returns once every service has been scraped after this call began. */
    void awaitScrape() {
        String fresh = "timestamp(up) > " + (Instant.now().getEpochSecond() + 1) + " and up == 1";
        await("a scrape")
                .failFast("Prometheus has ended", () -> !process.isAlive())
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(query(fresh)).hasSize(Service.values().length));
    }

    /** The labels of each series that has a number now. */
    List<JsonNode> query(String expression) {
        return results(expression)
                .valueStream()
                .filter(series -> !series.at("/value/1").stringValue().matches("NaN|.Inf"))
                .map(series -> series.required("metric"))
                .toList();
    }

    /** The number of a query that has one series. */
    double value(String expression) {
        JsonNode result = results(expression);
        assertThat(result.size()).as("the series of %s", expression).isOne();
        return Double.parseDouble(result.at("/0/value/1").stringValue());
    }

    private JsonNode results(String expression) {
        return get("query?query=" + URLEncoder.encode(expression, StandardCharsets.UTF_8))
                .required("result");
    }

    JsonNode get(String path) {
        return api.get(path).json(200).required("data");
    }

    @Override
    public void close() {
        Signal.TERM.end(process.toHandle());
    }
}
