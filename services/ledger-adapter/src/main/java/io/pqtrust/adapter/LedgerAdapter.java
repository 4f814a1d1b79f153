package io.pqtrust.adapter;

import io.pqtrust.kit.ServiceKit;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.annotation.Import;

/** Carries records from Kafka to the ledger, and everything on the ledger back to Kafka. */
@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
@Import(ServiceKit.class)
public class LedgerAdapter {
    public static void main(String[] arguments) {
        SpringApplication.run(LedgerAdapter.class, arguments);
    }
}
