package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps the alert rules, their tests and the runbook in step. */
class RunbookTest {
    private static final Path RULES = Prometheus.CHART.resolve("alerts/rules.yaml");

    @Test
    void every_alert_links_to_an_entry_of_its_own() throws IOException {
        List<String> alerts = find(RULES, "- alert: (\\w+)");

        assertThat(find(Stack.CHECKOUT.resolve("docs/operating/runbook.md"), "(?m)^### (\\w+)\\n\\n[^#\\s]"))
                .isEqualTo(alerts);
        assertThat(find(RULES, "runbook: docs/operating/runbook.md#(\\w+)"))
                .isEqualTo(alerts.stream()
                        .map(alert -> alert.toLowerCase(Locale.ROOT))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"\\n", " \\[]"})
    void every_alert_is_tested_firing_and_quiet(String expectation) throws IOException {
        assertThat(find(
                        Prometheus.CHART.resolve("alerts/tests/rules.yaml"),
                        "alertname: (\\w+)\\s+eval_time: \\w+\\s+exp_alerts:" + expectation))
                .hasSameElementsAs(find(RULES, "- alert: (\\w+)"));
    }

    private static List<String> find(Path file, String pattern) throws IOException {
        List<String> found = Pattern.compile(pattern)
                .matcher(Files.readString(file))
                .results()
                .map(match -> match.group(1))
                .toList();
        assertThat(found).as("%s in %s", pattern, file).isNotEmpty();
        return found;
    }
}
