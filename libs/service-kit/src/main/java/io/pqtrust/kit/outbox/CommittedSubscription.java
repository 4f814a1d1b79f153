package io.pqtrust.kit.outbox;

import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.kit.messaging.Subscription;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.kit.trust.TrustLists;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Settles the outbox, and feeds the trust list and the service's projections. */
@Component
final class CommittedSubscription extends Subscription<CommittedEvent> {
    private static final Logger LOG = LoggerFactory.getLogger(CommittedSubscription.class);

    private final Channels channels;
    private final Settlements settlements;
    private final ChannelCursors cursors;
    private final TrustLists trustLists;
    private final List<Projection> projections;
    private final Optional<SkippedRecordRepair> recheck;

    CommittedSubscription(
            Topics topics,
            TransactionTemplate transactions,
            Channels channels,
            Settlements settlements,
            ChannelCursors cursors,
            TrustLists trustLists,
            List<Projection> projections,
            Optional<SkippedRecordRepair> recheck) {
        super(topics, Topic.COMMITTED, CommittedEvent.parser(), transactions);
        this.channels = channels;
        this.settlements = settlements;
        this.cursors = cursors;
        this.trustLists = trustLists;
        this.projections = projections;
        this.recheck = recheck;
    }

    @Override
    protected void handle(CommittedEvent event) {
        handleAll(List.of(event));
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
                ChannelCursors.Progress progress = cursors.advance(channel, own);
                progress.next().forEach(this::follow);
                recheck(channel, progress.unchecked());
                own.stream()
                        .filter(CommittedEvent::hasDeferred)
                        .forEach(event -> projections.forEach(projection -> projection.deferred(event.getDeferred())));
            }
        }
    }

    private void recheck(String channel, List<CommittedEvent> events) {
        for (CommittedEvent event : events) {
            if (channel.equals(channels.first())
                    && recheck.isPresent()
                    && recheck.get().wasSkipped(event.getRecord())) {
                LOG.warn(
                        "An earlier release skipped a record in transaction {}, so channel {} is applied again from its start",
                        event.getPlacement().getTxId(),
                        channel);
                recheck.get().reset();
                cursors.rewind(channel);
                return;
            }
            if (event.getRecord().hasTrustList()) {
                trustLists.follow(event.getRecord().getTrustList());
            }
        }
    }

    private void follow(CommittedEvent event) {
        if (event.getRecord().hasTrustList()) {
            trustLists.follow(event.getRecord().getTrustList());
        }
        for (Projection projection : projections) {
            if (projection.followsEveryChannel() || event.getChannel().equals(channels.first())) {
                projection.apply(event);
            }
        }
    }
}
