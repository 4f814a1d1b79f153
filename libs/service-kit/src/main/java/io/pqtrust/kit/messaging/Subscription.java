package io.pqtrust.kit.messaging;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import com.google.protobuf.UnsafeByteOperations;
import io.pqtrust.kit.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.transaction.support.TransactionOperations;

/** Hands a topic's events over at least once: the offset moves only after their transaction has committed. */
public abstract class Subscription<E extends Message> extends Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Subscription.class);
    private static final Duration POLL = Duration.ofSeconds(1);

    /** After so many polls in quick succession, events that can wait are gathered, within these bounds. */
    private static final int BUSY_POLLS = 16;

    private static final Duration GATHERING = Duration.ofMillis(200);
    private static final int GATHERED_BYTES = 2 << 20;

    private final Topics topics;
    private final Topic topic;
    private final String suffix;
    private final Parser<E> parser;
    private final TransactionOperations transactions;
    private final ConsumerMeters meters;
    private final IdentityHashMap<E, String> traces = new IdentityHashMap<>();
    private @Nullable GroupMember member;
    private long handledAt = System.nanoTime();
    private long busyPolls;

    protected Subscription(Topics topics, Topic topic, Parser<E> parser, TransactionOperations transactions) {
        this(topics, topic, "", parser, transactions);
    }

    /** For a service's second reader of a topic. The suffix ends the name of its consumer group. */
    protected Subscription(
            Topics topics, Topic topic, String suffix, Parser<E> parser, TransactionOperations transactions) {
        super(topic.name().toLowerCase(Locale.ROOT) + suffix + "-consumer", Duration.ZERO);
        this.suffix = suffix;
        this.topics = topics;
        this.topic = topic;
        this.parser = parser;
        this.transactions = transactions;
        meters = topics.meters(topic, suffix);
    }

    /** Runs in a transaction, and must tolerate an event that it has seen before. */
    protected abstract void handle(E event);

    /** Is given what one poll brought, for a subscriber that can share work between events. */
    protected void handleAll(List<E> events) {
        events.forEach(this::handle);
    }

    /** Whether the event may be handled a moment late under load, to share a transaction. Any other ends that wait at once. */
    protected boolean canWait(E event) {
        return false;
    }

    /** The trace of an event that is being handled, if it has one. */
    protected final @Nullable String traceparent(E event) {
        return traces.get(event);
    }

    @Override
    protected final boolean step() {
        if (member == null) {
            member = topics.subscribe(topic, suffix);
        }
        Consumer<String, byte[]> consumer = member.consumer();
        ConsumerRecords<String, byte[]> records = consumer.poll(POLL);
        if (!records.isEmpty()) {
            List<E> events = new ArrayList<>();
            traces.clear();
            Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
            long start = System.nanoTime();
            busyPolls = start - handledAt < GATHERING.toNanos() ? busyPolls + 1 : 0;
            for (long bytes = 0; !records.isEmpty(); ) {
                offsets.putAll(records.nextOffsets());
                bytes += read(records, events);
                Duration left = GATHERING.minusNanos(System.nanoTime() - start);
                boolean gathers = busyPolls >= BUSY_POLLS
                        && left.isPositive()
                        && bytes < GATHERED_BYTES
                        && events.stream().allMatch(this::canWait);
                records = gathers ? consumer.poll(left) : ConsumerRecords.empty();
            }
            meters.noteLag(consumer, events.size());
            transactions.executeWithoutResult(transaction -> handleAll(events));
            member.handled(offsets);
            handledAt = System.nanoTime();
        }
        member.commitIfDue();
        meters.noteLag(consumer, 0);
        return true;
    }

    /** The next consumer starts from the committed offset, so it is given the failed events again. */
    @Override
    protected final void release() {
        GroupMember closing = member;
        member = null;
        if (closing != null) {
            closing.consumer().close(CloseOptions.timeout(POLL));
        }
    }

    /** Adds the records' events to the list, and returns their size. */
    private long read(ConsumerRecords<String, byte[]> records, List<E> events) {
        long bytes = 0;
        for (ConsumerRecord<String, byte[]> record : records) {
            bytes += record.serializedValueSize();
            parse(record).ifPresent(event -> {
                events.add(event);
                meters.received(record).ifPresent(trace -> traces.put(event, trace));
            });
        }
        return bytes;
    }

    /** The event's byte fields share the value's array, so a payload that nobody reads is not even copied. */
    private E parse(byte[] value) throws InvalidProtocolBufferException {
        CodedInputStream input = UnsafeByteOperations.unsafeWrap(value).newCodedInput();
        input.enableAliasing(true);
        return parser.parseFrom(input);
    }

    private Optional<E> parse(ConsumerRecord<String, byte[]> record) {
        // Nothing is lost by going on: an outbox sends a record again, and a gap in the announcements is asked for.
        Optional<String> refusal = EventFormat.refusal(record.headers());
        if (refusal.isPresent()) {
            LOG.error("Skipped offset {} of {}: {}", record.offset(), record.topic(), refusal.get());
            return Optional.empty();
        }
        try {
            return record.value() == null ? Optional.empty() : Optional.of(parse(record.value()));
        } catch (InvalidProtocolBufferException e) {
            LOG.warn("Skipped offset {} of {}, which is not a pqtrust event", record.offset(), record.topic());
            return Optional.empty();
        }
    }
}
