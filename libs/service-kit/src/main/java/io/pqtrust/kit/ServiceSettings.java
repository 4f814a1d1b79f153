package io.pqtrust.kit;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of every service. No secret has a default.
 *
 * @param masterKey base64 of the 32 bytes under which everything secret in the database is sealed
 * @param previousMasterKey during a rotation, the key that it replaces
 * @param adminToken the first operator's token
 * @param trustList the file that holds the pinned trust list, which may appear after the service has started
 * @param topicPrefix starts the name of every Kafka topic and consumer group
 */
@ConfigurationProperties("pqtrust")
public record ServiceSettings(
        @DefaultValue("") String masterKey,
        @DefaultValue("") String previousMasterKey,
        @DefaultValue("") String adminToken,
        @DefaultValue("") String trustList,
        @DefaultValue("pqtrust.") String topicPrefix) {

    @Override
    public String toString() {
        return "ServiceSettings[trustList=" + trustList + ", topicPrefix=" + topicPrefix + "]";
    }
}
