package io.pqtrust.kex;

import io.pqtrust.kit.ServiceKit;
import io.pqtrust.kit.database.PlannerSettings;
import io.pqtrust.kit.outbox.OutboxKit;
import io.pqtrust.kit.token.RestoreMarker;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.annotation.Import;

/** Authenticates users and relays their envelopes. Everything that it knows about users comes from the ledger. */
@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
@Import({ServiceKit.class, OutboxKit.class, PlannerSettings.class, RestoreMarker.class})
public class KexService {
    public static void main(String[] arguments) {
        SpringApplication.run(KexService.class, arguments);
    }
}
