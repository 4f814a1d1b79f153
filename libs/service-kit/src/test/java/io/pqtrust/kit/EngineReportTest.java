package io.pqtrust.kit;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.Engines;
import org.junit.jupiter.api.Test;

class EngineReportTest {
    @Test
    void the_metric_names_the_engine_that_signs() {
        var metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        var _ = new EngineReport(metrics);

        String engine = Boolean.getBoolean("native.required")
                ? "native"
                : Engines.of(Catalogue.ML_DSA_65).name();
        assertThat(metrics.scrape()).contains("pqtrust_crypto_engine_info{engine=\"" + engine + "\"} 1");
    }
}
