package io.pqtrust.kit.messaging;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** A consumer in its group. It commits offsets now and then, without waiting: one that is lost only repeats events. */
final class GroupMember implements ConsumerRebalanceListener {
    private static final Duration COMMIT_INTERVAL = Duration.ofMillis(500);

    private final Consumer<String, byte[]> consumer;
    private final Map<TopicPartition, OffsetAndMetadata> uncommitted = new HashMap<>();
    private long nextCommit = System.nanoTime();

    GroupMember(Consumer<String, byte[]> consumer, String topic) {
        this.consumer = consumer;
        consumer.subscribe(List.of(topic), this);
    }

    Consumer<String, byte[]> consumer() {
        return consumer;
    }

    void handled(Map<TopicPartition, OffsetAndMetadata> nextOffsets) {
        uncommitted.putAll(nextOffsets);
    }

    void commitIfDue() {
        if (System.nanoTime() - nextCommit >= 0) {
            commit();
        }
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        commit();
        uncommitted.clear();
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
        uncommitted.clear();
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        uncommitted.clear();
    }

    /** An offset stays until Kafka has it, so a commit that fails is made again. */
    private void commit() {
        if (!uncommitted.isEmpty()) {
            nextCommit = System.nanoTime() + COMMIT_INTERVAL.toNanos();
            Map<TopicPartition, OffsetAndMetadata> sent = Map.copyOf(uncommitted);
            consumer.commitAsync(sent, (_, failure) -> {
                if (failure == null) {
                    sent.forEach(uncommitted::remove);
                }
            });
        }
    }
}
