package io.pqtrust.kit.outbox;

import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.kit.messaging.Subscription;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.record.Records;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Settles the outbox, and feeds the trust list and the service's projections. */
@Component
final class CommittedSubscription extends Subscription<CommittedEvent> {
    private static final Logger LOG = LoggerFactory.getLogger(CommittedSubscription.class);

    private final Channels channels;
    private final Outbox outbox;
    private final Anchors anchors;
    private final Cursors cursors;
    private final TrustLists trustLists;
    private final List<Projection> projections;

    CommittedSubscription(
            Topics topics,
            TransactionTemplate transactions,
            Channels channels,
            Outbox outbox,
            Anchors anchors,
            Cursors cursors,
            TrustLists trustLists,
            List<Projection> projections) {
        super(topics, Topic.COMMITTED, CommittedEvent.parser(), transactions);
        this.channels = channels;
        this.outbox = outbox;
        this.anchors = anchors;
        this.cursors = cursors;
        this.trustLists = trustLists;
        this.projections = projections;
    }

    @Override
    protected void handle(CommittedEvent event) {
        if (!channels.all().contains(event.getChannel())) {
            return;
        }
        settle(event);
        if (event.hasPlacement()) {
            cursors.advance(event.getChannel(), event.getPlacement())
                    .ifPresent(
                            next -> follow(event.toBuilder().setPlacement(next).build()));
        }
    }

    private void settle(CommittedEvent event) {
        if (outbox.settle(event)) {
            anchors.keep(event);
            if (!event.hasPlacement()) {
                LOG.warn(
                        "Channel {} rejected record {}: {}",
                        event.getChannel(),
                        Records.hex(event.getOutcome().getRecordId()),
                        event.getOutcome().getReason());
            }
        } else if (event.hasPlacement()) {
            anchors.keepIfKnown(event);
        }
    }

    private void follow(CommittedEvent event) {
        if (event.getRecord().hasTrustList()) {
            trustLists.follow(event.getRecord().getTrustList());
        }
        if (event.getChannel().equals(channels.first())) {
            projections.forEach(projection -> projection.apply(event));
        }
    }
}
