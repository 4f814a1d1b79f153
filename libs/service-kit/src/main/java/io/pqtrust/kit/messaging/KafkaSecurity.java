package io.pqtrust.kit.messaging;

import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.kafka.autoconfigure.KafkaConfigBuilder;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Gives every Kafka client of the service the operator's TLS and SASL settings. */
@Component
public final class KafkaSecurity implements BeanPostProcessor {
    private final Environment environment;

    KafkaSecurity(Environment environment) {
        this.environment = environment;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof KafkaProperties kafka) {
            secure(kafka, Binder.get(environment));
        }
        return bean;
    }

    /** The properties that the service's producers, consumers and admin client will have. */
    public static List<Map<String, Object>> clients(Binder settings) {
        KafkaProperties kafka = settings.bindOrCreate("spring.kafka", KafkaProperties.class);
        secure(kafka, settings);
        KafkaConfigBuilder config = KafkaConfigBuilder.of(kafka);
        return List.of(
                config.producer().build(),
                config.consumer().build(),
                config.admin().build());
    }

    private static void secure(KafkaProperties kafka, Binder settings) {
        settings.bindOrCreate(KafkaSettings.PREFIX, KafkaSettings.class)
                .properties()
                .forEach(kafka.getProperties()::putIfAbsent);
    }
}
