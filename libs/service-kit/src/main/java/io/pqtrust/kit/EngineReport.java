package io.pqtrust.kit;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.client.SettingsException;
import io.pqtrust.crypto.Engines;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says which engine runs ML-DSA and ML-KEM, since a silent fallback would only show as a slower service. */
final class EngineReport {
    private static final Logger LOG = LoggerFactory.getLogger(EngineReport.class);

    EngineReport(MeterRegistry metrics) {
        try {
            LOG.info("Cryptography: {}", Engines.describe());
        } catch (SettingsException e) {
            throw new StartupException(String.valueOf(e.getMessage()), "Change or unset PQTRUST_ENGINE.");
        }
        Gauge.builder("pqtrust.crypto.engine.info", () -> 1)
                .description("The engine that runs ML-DSA and ML-KEM")
                .tag("engine", Engines.available().getFirst().name())
                .register(metrics);
    }
}
