package io.pqtrust.kit.outbox;

import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.kit.messaging.Subscription;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.pki.record.Records;
import java.util.List;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Settles the outbox and advances the projections, in one transaction for each batch of events. */
@Component
final class CommittedSubscription extends Subscription<CommittedEvent> {

    private final Channels channels;
    private final Settlements settlements;
    private final Projections projections;

    CommittedSubscription(
            Topics topics,
            TransactionTemplate transactions,
            Channels channels,
            Settlements settlements,
            Projections projections) {
        super(topics, Topic.COMMITTED, CommittedEvent.parser(), transactions);
        this.channels = channels;
        this.settlements = settlements;

        this.projections = projections;
    }

    @Override
    protected void handle(CommittedEvent event) {
        handleAll(List.of(event));
    }

    @Override
    protected boolean canWait(CommittedEvent event) {
        return Records.isSignedByUser(event.getRecord()) && projections.canLagBehindUsers();
    }

    @Override
    protected void handleAll(List<CommittedEvent> events) {
        for (String channel : channels.all()) {
            List<CommittedEvent> own = events.stream()
                    .filter(event -> event.getChannel().equals(channel))
                    .toList();
            if (!own.isEmpty()) {
                settlements.settle(
                        channel, own.stream().filter(CommittedEvent::hasOutcome).toList());
                projections.advance(channel, own);
            }
        }
    }
}
