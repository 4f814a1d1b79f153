package io.pqtrust.kit.messaging;

import com.google.protobuf.Message;
import io.micrometer.core.instrument.MeterRegistry;
import io.opentelemetry.api.trace.SpanKind;
import io.pqtrust.kit.ServiceSettings;
import io.pqtrust.kit.telemetry.Traceparent;
import io.pqtrust.kit.telemetry.Tracing;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.kafka.KafkaException;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.stereotype.Component;

/** Reaches Kafka. Nothing here runs at start-up or in a request, so a service works on while Kafka is down. */
@Component
public final class Topics {
    private final String prefix;
    private final String service;
    private final KafkaAdmin admin;
    private final ProducerFactory<String, byte[]> producers;
    private final ConsumerFactory<String, byte[]> consumers;
    private final MeterRegistry meters;
    private final Tracing tracing;
    private final SendTimeout timeout = new SendTimeout();
    private volatile boolean created;

    Topics(
            ServiceSettings settings,
            @Value("${spring.application.name}") String service,
            KafkaAdmin admin,
            KafkaTemplate<String, byte[]> template,
            ConsumerFactory<String, byte[]> consumers,
            MeterRegistry meters,
            Tracing tracing) {
        this.meters = meters;
        this.tracing = tracing;
        // Only its producer is used, so its timers would stay empty.
        template.setMicrometerEnabled(false);
        producers = template.getProducerFactory();
        if (producers instanceof DefaultKafkaProducerFactory<?, ?> shared) {
            // What is unacknowledged when a producer closes is sent again, so nothing is gained by waiting for it.
            shared.setPhysicalCloseTimeout(0);
        }
        this.prefix = settings.topicPrefix();
        this.service = service;
        this.admin = admin;

        this.consumers = consumers;
    }

    /** Sends the events in order, to the partition of their channel, and returns once Kafka has them all. */
    public void publish(Topic topic, String channel, List<? extends Message> events) {
        publish(topic, channel, events, at -> null);
    }

    /** The same, where the event at an index may belong to a trace. */
    public void publish(
            Topic topic, String channel, List<? extends Message> events, IntFunction<@Nullable String> traceparents) {
        if (events.isEmpty()) {
            return;
        }
        create();
        try {
            Producer<String, byte[]> producer = producers.createProducer();
            List<Future<?>> sends = new ArrayList<>();
            for (int at = 0; at < events.size(); at++) {
                Future<?> send = producer.send(record(topic, channel, events.get(at), traceparents.apply(at)));
                sends.add(send);
                if (send.state() == Future.State.FAILED) {
                    break;
                }
            }
            // The events have waited for one another, and now go at once. A flush has no timeout, so nobody waits for
            // it.
            Thread.startVirtualThread(producer::flush);
            awaitAll(sends);
        } catch (RuntimeException e) {
            // Kafka may come back without its topics.
            created = false;
            if (NestedExceptionUtils.getMostSpecificCause(e) instanceof TimeoutException) {
                // The next attempt gets new connections, and does not queue behind this one's events.
                producers.reset();
            }
            throw e;
        }
    }

    /** Joins this service's consumer group for the topic. */
    GroupMember subscribe(Topic topic, String suffix) {
        create();
        return new GroupMember(consumers.createConsumer(name(topic) + "." + service + suffix, null), name(topic));
    }

    ConsumerMeters meters(Topic topic, String suffix) {
        return new ConsumerMeters(topic, suffix, meters, tracing);
    }

    private ProducerRecord<String, byte[]> record(
            Topic topic, String channel, Message event, @Nullable String traceparent) {
        var record = new ProducerRecord<>(name(topic), channel, event.toByteArray());
        EventFormat.mark(record.headers());
        if (traceparent != null) {
            String sent = tracing.pass(traceparent, "send " + name(topic), SpanKind.PRODUCER)
                    .orElse(traceparent);
            record.headers().add(Traceparent.HEADER, sent.getBytes(StandardCharsets.US_ASCII));
        }
        return record;
    }

    private String name(Topic topic) {
        return prefix + topic.name().toLowerCase(Locale.ROOT);
    }

    private void create() {
        if (created) {
            return;
        }
        Admin client = Admin.create(admin.getConfigurationProperties());
        try {
            TopicCreation.ensure(
                    client, Arrays.stream(Topic.values()).collect(Collectors.toMap(this::name, Topic::partitions)));
        } catch (InterruptedException e) {
            throw interrupted(e);
        } finally {
            // A plain close waits out the calls under way, which would hold up a shutdown while Kafka is down.
            client.close(Duration.ZERO);
        }
        created = true;
    }

    /** The timeout starts again with each acknowledgement, so a long batch on a slow link is not given up. */
    private void awaitAll(List<? extends Future<?>> sends) {
        Duration allowed = timeout.current();
        long longest = 0;
        try {
            for (Future<?> send : sends) {
                long start = System.nanoTime();
                send.get(allowed.toNanos(), TimeUnit.NANOSECONDS);
                longest = Math.max(longest, System.nanoTime() - start);
            }
            timeout.acknowledgedAfter(Duration.ofNanos(longest));
        } catch (java.util.concurrent.TimeoutException _) {
            timeout.expired(allowed);
            throw new TimeoutException("Kafka acknowledged nothing for " + allowed.toSeconds() + " s");
        } catch (ExecutionException e) {
            throw new KafkaException("Kafka did not accept the request", e);
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    private static KafkaException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new KafkaException("interrupted while waiting for Kafka", cause);
    }
}
