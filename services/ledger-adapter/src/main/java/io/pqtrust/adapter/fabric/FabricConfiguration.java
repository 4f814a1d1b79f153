package io.pqtrust.adapter.fabric;

import io.pqtrust.adapter.ledger.Ledger;
import java.util.Locale;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(name = "pqtrust.ledger.kind", havingValue = "fabric")
class FabricConfiguration {
    @Bean
    FabricConnection fabricConnection(Environment environment) {
        return new FabricConnection(FabricSettings.read(variable -> environment.getProperty(property(variable))));
    }

    @Bean
    Ledger fabricLedger(FabricConnection connection, @Value("${pqtrust.ledger.channel:pqtrust}") String channel) {
        return connection.ledger(channel);
    }

    /** {@code PQTRUST_FABRIC_MSP_ID} is {@code pqtrust.fabric.msp-id}, which Spring finds under either name. */
    private static String property(String variable) {
        return variable.toLowerCase(Locale.ROOT)
                .replace("pqtrust_fabric_", "pqtrust.fabric.")
                .replace('_', '-');
    }
}
