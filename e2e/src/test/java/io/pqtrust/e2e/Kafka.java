package io.pqtrust.e2e;

import static io.pqtrust.e2e.Timeouts.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads the stack's broker without joining any group. */
record Kafka(Stack stack) {
    static final String RECORDS = "pqtrust.records";
    static final String COMMITTED = "pqtrust.committed";

    /** Every record of every topic so far, Kafka's own included. */
    List<ConsumerRecord<byte[], byte[]>> everything() {
        return read(_ -> true);
    }

    List<ConsumerRecord<byte[], byte[]>> everythingIn(String topic) {
        return read(topic::equals);
    }

    private List<ConsumerRecord<byte[], byte[]>> read(Predicate<String> topics) {
        try (KafkaConsumer<byte[], byte[]> consumer = consumer()) {
            Map<TopicPartition, Long> ends = new HashMap<>(ends(consumer));
            ends.keySet().removeIf(partition -> !topics.test(partition.topic()));
            consumer.assign(ends.keySet());
            consumer.seekToBeginning(ends.keySet());
            List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
            await("the end of every topic").pollInterval(Duration.ofMillis(1)).until(() -> {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
                return ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
            });
            return records;
        }
    }

    /** How many events a topic has been sent. */
    long count(String topic) {
        try (KafkaConsumer<byte[], byte[]> consumer = consumer()) {
            return ends(consumer).entrySet().stream()
                    .filter(end -> end.getKey().topic().equals(topic))
                    .mapToLong(Map.Entry::getValue)
                    .sum();
        }
    }

    /** Waits until every group has handled what its partitions hold now. */
    void awaitConsumed() {
        try (KafkaConsumer<byte[], byte[]> consumer = consumer();
                Admin admin = Admin.create(settings())) {
            Map<TopicPartition, Long> ends = ends(consumer);
            await("the services to catch up with Kafka").until(() -> haveReached(ends, admin));
        }
    }

    private static boolean haveReached(Map<TopicPartition, Long> ends, Admin admin) throws Exception {
        for (GroupListing group : admin.listGroups().all().get()) {
            var offsets = admin.listConsumerGroupOffsets(group.groupId())
                    .partitionsToOffsetAndMetadata()
                    .get();
            if (offsets.entrySet().stream().anyMatch(done -> done.getValue().offset() < ends.get(done.getKey()))) {
                return false;
            }
        }
        return true;
    }

    private static Map<TopicPartition, Long> ends(KafkaConsumer<byte[], byte[]> consumer) {
        return consumer.endOffsets(consumer.listTopics().values().stream()
                .flatMap(List::stream)
                .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                .toList());
    }

    private KafkaConsumer<byte[], byte[]> consumer() {
        Map<String, Object> settings = new HashMap<>(settings());
        // Closing waits for the last fetch, which has nothing to bring.
        settings.put("fetch.max.wait.ms", 10);
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    private Map<String, Object> settings() {
        return Map.of("bootstrap.servers", stack.running().kafkaBootstrapServers(), "enable.metrics.push", false);
    }
}
