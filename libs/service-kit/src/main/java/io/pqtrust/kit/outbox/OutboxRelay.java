package io.pqtrust.kit.outbox;

import io.pqtrust.kit.Worker;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.kit.outbox.OutboxStore.Claimed;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import org.springframework.stereotype.Component;

/** Sends the outbox to Kafka, urgent records first. What is lost is sent again, so even Kafka's data may be lost. */
@Component
final class OutboxRelay extends Worker {
    /** One key for all, so that they keep their order even on a topic with several partitions. */
    static final String KEY = "records";

    private static final Duration IDLE = Duration.ofSeconds(1);

    private final OutboxStore store;
    private final Topics topics;
    private final Channels channels;
    private long nextOverdueCheck = System.nanoTime();

    OutboxRelay(OutboxStore store, Topics topics, Channels channels) {
        super("outbox-relay", IDLE);
        this.store = store;
        this.topics = topics;
        this.channels = channels;
    }

    @Override
    protected boolean step() {
        boolean sent = send(store::claimUnsent);
        if (System.nanoTime() - nextOverdueCheck >= 0) {
            if (send(store::claimOverdue)) {
                sent = true;
            } else {
                nextOverdueCheck = System.nanoTime() + IDLE.toNanos();
            }
        }
        if (sent && failure().isPresent()) {
            // Kafka may have come back without its data, and a record's next turn may be minutes away.
            store.expireAll();
        }
        return sent;
    }

    /** Sends a batch of each priority to each channel, and returns whether there was any. */
    private boolean send(BiFunction<String, Boolean, List<Claimed>> claim) {
        boolean sent = false;
        for (boolean urgent : List.of(true, false)) {
            for (String channel : channels.all()) {
                List<Claimed> rows = claim.apply(channel, urgent);
                publish(rows);
                sent |= !rows.isEmpty();
            }
        }
        return sent;
    }

    private void publish(List<Claimed> rows) {
        try {
            topics.publish(
                    Topic.RECORDS,
                    KEY,
                    rows.stream().map(Claimed::event).toList(),
                    at -> rows.get(at).traceparent());
        } catch (RuntimeException e) {
            store.giveBack(rows);
            throw e;
        }
    }
}
