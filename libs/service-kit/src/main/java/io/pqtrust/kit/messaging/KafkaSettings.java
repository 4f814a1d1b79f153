package io.pqtrust.kit.messaging;

import io.pqtrust.kit.StartupException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How the connections to Kafka are protected. The password is a setting of its own, so that it can come from a file.
 *
 * @param tls whether connections to Kafka use TLS. Required beyond loopback
 * @param tlsTrust a PEM file with the brokers' CAs, in place of those that Java trusts
 * @param saslMechanism {@code SCRAM-SHA-512}, {@code SCRAM-SHA-256} or, with TLS, {@code PLAIN}
 * @param username the SASL user
 * @param password the SASL user's password
 */
record KafkaSettings(
        @DefaultValue("false") boolean tls,
        @DefaultValue("") String tlsTrust,
        @DefaultValue("") String saslMechanism,
        @DefaultValue("") String username,
        @DefaultValue("") String password) {
    static final String PREFIX = "pqtrust.kafka";

    /** For Kafka's clients. Empty if nothing is set, which leaves Spring's own settings in charge. */
    Map<String, String> properties() {
        Map<String, String> properties = new HashMap<>();
        if (!tlsTrust.isEmpty()) {
            if (!tls || !Files.isReadable(Path.of(tlsTrust))) {
                throw new StartupException(
                        "Kafka's CAs are set to " + tlsTrust + (tls ? ", which cannot be read." : ", but TLS is off."),
                        "Set PQTRUST_KAFKA_TLS=true, and PQTRUST_KAFKA_TLS_TRUST to a PEM file.");
            }
            properties.put(SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG, "PEM");
            properties.put(SslConfigs.SSL_TRUSTSTORE_LOCATION_CONFIG, tlsTrust);
        }
        if (!(saslMechanism + username + password).isEmpty()) {
            properties.put(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, tls ? "SASL_SSL" : "SASL_PLAINTEXT");
            properties.put(SaslConfigs.SASL_MECHANISM, saslMechanism);
            properties.put(SaslConfigs.SASL_JAAS_CONFIG, login());
        } else if (tls) {
            properties.put(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, "SSL");
        }
        return properties;
    }

    private String login() {
        Class<?> module = switch (saslMechanism) {
            case "SCRAM-SHA-256", "SCRAM-SHA-512" -> ScramLoginModule.class;
            case "PLAIN" -> PlainLoginModule.class;
            default ->
                throw new StartupException(
                        "Kafka's SASL mechanism is not set, or not known.",
                        "Set PQTRUST_KAFKA_SASL_MECHANISM to SCRAM-SHA-512, SCRAM-SHA-256 or PLAIN.");
        };
        if (username.isEmpty() || password.isEmpty()) {
            throw new StartupException(
                    "SASL needs a user name and a password.", "Set PQTRUST_KAFKA_USERNAME and PQTRUST_KAFKA_PASSWORD.");
        }
        if (module == PlainLoginModule.class && !tls) {
            throw new StartupException(
                    "PLAIN without TLS would send Kafka's password in clear text.", "Set PQTRUST_KAFKA_TLS=true.");
        }
        return "%s required username=%s password=%s;".formatted(module.getName(), quoted(username), quoted(password));
    }

    private static String quoted(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }

    /** Leaves out the password. */
    @Override
    public String toString() {
        return "KafkaSettings[tls=" + tls + ", username=" + username + "]";
    }
}
