package io.pqtrust.devstack;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConnectionSettingsTest {
    @Test
    void the_services_get_the_collector_and_its_exemption_but_no_other_setting_of_the_shell() {
        Map<String, String> tracing = Map.of(
                "OTEL_EXPORTER_OTLP_ENDPOINT", "http://collector.invalid:4318", "PQTRUST_UNPROTECTED_LINKS", "tracing");
        Map<String, String> shell = new HashMap<>(tracing);
        shell.put("PQTRUST_MASTER_KEY", "another service's");

        assertThat(ConnectionSettings.tracing(shell))
                .containsAllEntriesOf(tracing)
                .doesNotContainKey("PQTRUST_MASTER_KEY");
    }
}
