package io.pqtrust.kit.tls;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.kit.StartupException;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Judges settings alone. No service starts, so no name is looked up and nothing is dialled. */
class OutboundTlsCheckTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DB//db.invalid/ca | PostgreSQL at db.invalid
            DB//db.invalid/ca?sslmode=require | PostgreSQL at db.invalid
            DB//db.invalid/ca?sslmode=verify-ca | PostgreSQL at db.invalid
            DB//db.invalid/ca?ssl=true&sslmode=prefer | PostgreSQL at db.invalid
            DB//db.invalid/ca?sslmode=verify-full&sslmode=disable | PostgreSQL at db.invalid
            DB//db.invalid/ca?sslmode=verify-full&sslfactory=org.postgresql.ssl.NonValidatingFactory | PostgreSQL
            DB//127.0.0.1:5432,db.invalid:5432/ca | PostgreSQL at db.invalid has
            DB//127.0.0.1/ca?host=db.invalid | PostgreSQL at db.invalid
            DB//127.0.0.1.invalid/ca PQTRUST_UNPROTECTED_LINKS=kafka | PostgreSQL at 127.0.0.1.invalid
            SPRING_FLYWAY_URL=jdbc:postgresql://db.invalid/ca | PostgreSQL at db.invalid
            SPRING_KAFKA_BOOTSTRAP_SERVERS=localhost:9092,kafka.invalid:9092 | Kafka at kafka.invalid has
            SPRING_KAFKA_CONSUMER_BOOTSTRAP_SERVERS=kafka.invalid:9092 | Kafka at kafka.invalid
            BROKER PQTRUST_KAFKA_SASL_MECHANISM=SCRAM-SHA-512 PQTRUST_KAFKA_USERNAME=a PQTRUST_KAFKA_PASSWORD=b | Kafka
            BROKER PQTRUST_KAFKA_TLS=true SPRING_KAFKA_PROPERTIES_SSL_ENDPOINT_IDENTIFICATION_ALGORITHM= | Kafka
            BROKER PQTRUST_KAFKA_TLS=true SPRING_KAFKA_PRODUCER_SECURITY_PROTOCOL=PLAINTEXT | Kafka
            OTEL_EXPORTER_OTLP_ENDPOINT=http://user:secret@traces.invalid:4318/v1 | collector at traces.invalid has
            """)
    void these_stop_start_up(String variables, String message) {
        assertThatThrownBy(() -> judge(variables))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DB//localhost:5432,127.0.0.2:5432,[::1]:5432/ca SPRING_KAFKA_BOOTSTRAP_SERVERS=[::1]:9092",
                "DBca OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:4318",
                "DB//a.invalid,b.invalid/ca?sslmode=verify-full",
                "DB//db.invalid/ca?ssl=true",
                "DB//db.invalid/ca SPRING_DATASOURCE_HIKARI_DATASOURCEPROPERTIES_SSLMODE=verify-full",
                "BROKER PQTRUST_KAFKA_TLS=true OTEL_EXPORTER_OTLP_ENDPOINT=https://traces.invalid",
                "BROKER SPRING_KAFKA_SECURITY_PROTOCOL=SASL_SSL",
                "DB//db.invalid/ca BROKER PQTRUST_UNPROTECTED_LINKS=postgresql,kafka"
            })
    void these_start(String variables) {
        assertThatCode(() -> judge(variables)).doesNotThrowAnyException();
    }

    private static void judge(String variables) throws IOException {
        new OutboundTlsCheck()
                .initialize(ServerTlsInitializerTest.initialised(variables
                        .replace("DB", "SPRING_DATASOURCE_URL=jdbc:postgresql:")
                        .replace("BROKER", "SPRING_KAFKA_BOOTSTRAP_SERVERS=kafka.invalid:9093")));
    }
}
