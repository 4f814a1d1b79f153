package io.pqtrust.kit.messaging;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates topics that outlast the loss of a broker, where the cluster has the brokers for it. */
final class TopicCreation {
    private static final Logger LOG = LoggerFactory.getLogger(TopicCreation.class);
    private static final int REPLICAS = 3;

    private TopicCreation() {}

    static void ensure(Admin kafka, Map<String, Integer> partitionsByTopic) throws InterruptedException {
        List<String> existing = new ArrayList<>();
        try {
            for (Map.Entry<String, Integer> topic : partitionsByTopic.entrySet()) {
                if (!create(kafka, topic.getKey(), topic.getValue())) {
                    existing.add(topic.getKey());
                }
            }
        } catch (ExecutionException e) {
            throw new KafkaException("Kafka did not create the topics", e);
        }
        warnOfFewReplicas(kafka, existing);
    }

    /**
     * Asks for fewer and fewer replicas, and does not count the brokers, since a count leaves out one that is restarting.
     *
     * @return false if the topic exists, or is the operator's to create
     */
    private static boolean create(Admin kafka, String topic, int partitions)
            throws ExecutionException, InterruptedException {
        List<NewTopic> choices = new ArrayList<>();
        for (int replicas = REPLICAS; replicas > 0; replicas--) {
            // Writes go on with one broker down.
            String inSync = String.valueOf(Math.max(1, replicas - 1));
            choices.add(new NewTopic(topic, partitions, (short) replicas)
                    .configs(Map.of(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, inSync)));
        }
        // Some managed clusters decide on replication themselves, and refuse any request for it.
        choices.add(new NewTopic(topic, Optional.of(partitions), Optional.empty()));
        while (true) {
            try {
                kafka.createTopics(List.of(choices.removeFirst())).all().get();
                return true;
            } catch (ExecutionException e) {
                Throwable cause = e.getCause();
                if (cause instanceof TopicExistsException || cause instanceof TopicAuthorizationException) {
                    return false;
                }
                boolean refused = cause instanceof InvalidReplicationFactorException
                        || cause instanceof InvalidConfigurationException
                        || cause instanceof PolicyViolationException;
                if (!refused || choices.isEmpty()) {
                    throw e;
                }
            }
        }
    }

    /** Adding replicas takes rights over the whole cluster, which a service should not have. */
    private static void warnOfFewReplicas(Admin kafka, List<String> topics) throws InterruptedException {
        try {
            int wanted =
                    Math.min(REPLICAS, kafka.describeCluster().nodes().get().size());
            for (TopicDescription topic :
                    kafka.describeTopics(topics).allTopicNames().get().values()) {
                int replicas = topic.partitions().getFirst().replicas().size();
                if (replicas < wanted) {
                    LOG.warn(
                            "The topic {} has a replication factor of {}, so anchoring may stop while a broker is down."
                                    + " Raise it to {} with kafka-reassign-partitions.sh",
                            topic.name(),
                            replicas,
                            wanted);
                }
            }
        } catch (ExecutionException e) {
            LOG.debug("The topics' replicas could not be read", e);
        }
    }
}
