package io.pqtrust.kit;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of every service. No secret has a default.
 *
 * @param masterKey 32 bytes in base64, under which every secret in the database is encrypted. Required
 * @param previousMasterKey during a rotation, the master key that is being replaced
 * @param adminToken the first admin token, {@code bootstrap}, of 32 or more characters. Give each service its own.
 *     Changing it ends the old one
 * @param trustList the path of the pinned trust list. The service waits for the file to appear
 * @param topicPrefix the start of the name of every Kafka topic and consumer group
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
