package io.pqtrust.kit.outbox;

import io.pqtrust.api.event.v1.RecordEvent;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Component;

/**
 * Finds out when this database has applied all that was ever sent to the ledger. A barrier (an "inquiry" in the
 * events) queues behind the records in Kafka, so its answer also covers those that were still in flight.
 */
@Component
public final class LedgerBarrier {
    private final ChannelCursors cursors;
    private final Topics topics;

    LedgerBarrier(ChannelCursors cursors, Topics topics) {
        this.cursors = cursors;
        this.topics = topics;
    }

    /** Asks each channel that is still awaited. Question and answer may be lost, so the caller asks again. */
    public void ask(UUID inquiry) {
        for (String channel : awaited(inquiry)) {
            var event = RecordEvent.newBuilder().setChannel(channel).setInquiry(inquiry.toString());
            topics.publish(Topic.RECORDS, channel, List.of(event.build()));
        }
    }

    /** The channels that the projections have not yet followed as far as this inquiry's answer. */
    public List<String> awaited(UUID inquiry) {
        return cursors.behind(inquiry.toString());
    }
}
