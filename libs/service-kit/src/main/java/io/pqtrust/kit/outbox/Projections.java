package io.pqtrust.kit.outbox;

import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.kit.trust.TrustLists;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Feeds the trust list and the service's projections with each channel's records, once each and in order. */
@Component
final class Projections {
    private static final Logger LOG = LoggerFactory.getLogger(Projections.class);

    private final Channels channels;
    private final ChannelCursors cursors;
    private final TrustLists trustLists;
    private final ReplayRequester replays;
    private final List<Projection> projections;
    private final Optional<SkippedRecordRepair> repair;

    Projections(
            Channels channels,
            ChannelCursors cursors,
            TrustLists trustLists,
            List<Projection> projections,
            Optional<SkippedRecordRepair> repair,
            ReplayRequester replays) {
        this.replays = replays;
        this.channels = channels;
        this.cursors = cursors;
        this.trustLists = trustLists;
        this.projections = projections;
        this.repair = repair;
    }

    boolean canLagBehindUsers() {
        return projections.stream().allMatch(Projection::canLagBehindUsers);
    }

    void advance(String channel, List<CommittedEvent> events) {
        ChannelCursors.Progress progress = cursors.advance(channel, events);
        apply(channel, progress.next());
        repairSkipped(channel, progress.unchecked());
        if (progress.gap()) {
            replays.noticeGap();
        }
        events.stream()
                .filter(CommittedEvent::hasDeferred)
                .forEach(event -> projections.forEach(projection -> projection.deferred(event.getDeferred())));
    }

    private void repairSkipped(String channel, List<CommittedEvent> events) {
        for (CommittedEvent event : events) {
            if (channel.equals(channels.first())
                    && repair.isPresent()
                    && repair.get().wasSkipped(event.getRecord())) {
                LOG.warn(
                        "An earlier release skipped a record in transaction {}, so channel {} is applied again from its start",
                        event.getPlacement().getTxId(),
                        channel);
                repair.get().reset();
                cursors.rewind(channel);
                replays.noticeGap();
                return;
            }
            if (event.getRecord().hasTrustList()) {
                trustLists.follow(event.getRecord().getTrustList());
            }
        }
    }

    /** The records before a trust list were admitted under the one before it. */
    private void apply(String channel, List<CommittedEvent> events) {
        int from = 0;
        for (int at = 0; at < events.size(); at++) {
            if (events.get(at).getRecord().hasTrustList()) {
                feed(channel, events.subList(from, at));
                trustLists.follow(events.get(at).getRecord().getTrustList());
                from = at;
            }
        }
        feed(channel, events.subList(from, events.size()));
    }

    private void feed(String channel, List<CommittedEvent> events) {
        for (Projection projection : projections) {

            if (!events.isEmpty() && (projection.followsEveryChannel() || channel.equals(channels.first()))) {
                projection.applyAll(events);
            }
        }
    }
}
