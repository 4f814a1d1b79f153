package io.pqtrust.ca;

import io.pqtrust.kit.ServiceKit;
import io.pqtrust.kit.outbox.OutboxKit;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.annotation.Import;

/** Signs certificates and revocations. */
@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
@Import({ServiceKit.class, OutboxKit.class})
public class CaService {
    public static void main(String[] arguments) {
        SpringApplication.run(CaService.class, arguments);
    }
}
