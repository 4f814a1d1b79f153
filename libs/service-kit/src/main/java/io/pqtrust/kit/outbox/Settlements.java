package io.pqtrust.kit.outbox;

import com.google.protobuf.ByteString;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.pki.record.Records;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Takes what a channel has answered out of the outbox, and keeps the anchors. */
@Component
final class Settlements {
    private static final Logger LOG = LoggerFactory.getLogger(Settlements.class);

    private final Outbox outbox;
    private final Anchors anchors;

    Settlements(Outbox outbox, Anchors anchors) {

        this.outbox = outbox;
        this.anchors = anchors;
    }

    /** A record that was settled before gets a new anchor too, since it may have been copied or moved to Fabric. */
    void settle(String channel, List<CommittedEvent> events) {
        if (events.isEmpty()) {
            return;
        }
        Set<ByteString> awaited = outbox.settle(channel, events);
        Set<ByteString> known = anchors.known(events.stream()
                .filter(event -> event.hasPlacement()
                        && !awaited.contains(event.getOutcome().getRecordId()))
                .toList());
        known.addAll(awaited);
        List<CommittedEvent> kept = new ArrayList<>();
        for (CommittedEvent event : events) {
            ByteString id = event.getOutcome().getRecordId();
            boolean first = awaited.remove(id);
            if (event.hasPlacement() ? known.contains(id) : first) {
                kept.add(event);
            }
            if (first && !event.hasPlacement()) {
                LOG.warn(
                        "Channel {} rejected record {}: {}",
                        channel,
                        Records.hex(id),
                        event.getOutcome().getReason());
            }
        }
        anchors.keepAll(channel, kept);
    }
}
