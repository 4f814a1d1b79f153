package io.pqtrust.adapter.fabric;

import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.kit.StartupException;
import io.pqtrust.kit.messaging.Channels;
import java.util.Locale;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(name = "pqtrust.ledger.kind", havingValue = "fabric")
class FabricConfiguration {
    @Bean
    FabricConnection fabricConnection(Environment environment) {
        try {
            return new FabricConnection(FabricSettings.read(variable -> environment.getProperty(property(variable))));
        } catch (IllegalArgumentException e) {
            throw new StartupException(
                    "Fabric cannot be used: " + e.getMessage(),
                    "Correct that setting. docs/reference/settings.md lists them all.");
        }
    }

    @Bean
    Ledgers ledgers(FabricConnection connection, Channels channels) {
        return new Ledgers(channels.all().stream().map(connection::ledger).toList());
    }

    /** {@code PQTRUST_FABRIC_MSP_DIR} is {@code pqtrust.fabric.msp-dir}, which Spring finds under either name. */
    private static String property(String variable) {
        return String.join(".", variable.toLowerCase(Locale.ROOT).split("_", 3)).replace('_', '-');
    }
}
