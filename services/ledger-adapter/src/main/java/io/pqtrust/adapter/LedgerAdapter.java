package io.pqtrust.adapter;

import io.pqtrust.kit.ServiceKit;
import io.pqtrust.kit.database.PlannerSettings;
import io.pqtrust.kit.token.RestoreMarker;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.annotation.Import;

/** Carries records from Kafka to the ledger, and everything on the ledger back to Kafka. */
@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
@Import({ServiceKit.class, PlannerSettings.class, RestoreMarker.class})
public class LedgerAdapter {
    public static void main(String[] arguments) {
        SpringApplication.run(LedgerAdapter.class, arguments);
    }
}
