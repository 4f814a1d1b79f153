package io.pqtrust.kex.projection;

import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.Placement;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.kit.messaging.Subscription;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.kit.outbox.ChannelCursors;
import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Reads committed events ahead of {@link LedgerProjection}, which verifies every record in order and so can lag behind
 * a burst of certificates. Statuses and heartbeats then take effect at once, and are marked as anchored when the
 * projection reaches them.
 */
@Component
final class StatusLookahead extends Subscription<CommittedEvent> {
    /** The projection reaches events this close within one poll, so they are not worth verifying twice. */
    private static final int NEAR = 200;

    private final StatusApplier statuses;
    private final ChannelCursors cursors;
    private final String channel;
    private Placement applied = Placement.getDefaultInstance();

    /** Up to this position, the ledger is known to hold no trust list that the projection lacks. */
    private long clear;

    StatusLookahead(
            Topics topics,
            TransactionTemplate transactions,
            StatusApplier statuses,
            ChannelCursors cursors,
            Channels channels) {
        super(topics, Topic.COMMITTED, ".statuses", CommittedEvent.parser(), transactions);
        this.statuses = statuses;
        this.cursors = cursors;
        this.channel = channels.first();
    }

    @Override
    protected void handleAll(List<CommittedEvent> events) {
        List<CommittedEvent> own = events.stream()
                .filter(event -> event.getChannel().equals(channel) && event.hasPlacement())
                .toList();
        if (needsCursor(own)) {
            Placement now = cursors.applied(channel);
            boolean wentBack = now.getLocal() != applied.getLocal() || now.getPosition() < applied.getPosition();
            clear = wentBack ? now.getPosition() : Math.max(clear, now.getPosition());
            applied = now;
        }
        List<LedgerRecord> ahead = new ArrayList<>();
        for (CommittedEvent event : own) {
            if (event.getPlacement().getLocal() == applied.getLocal() && overtakes(event)) {
                ahead.add(event.getRecord());
            }
        }
        statuses.applyOutOfOrder(ahead, false);
    }

    @Override
    protected void handle(CommittedEvent event) {
        handleAll(List.of(event));
    }

    /** Most polls only continue the last one, and hold nothing to apply. */
    private boolean needsCursor(List<CommittedEvent> events) {
        long next = clear + 1;
        for (CommittedEvent event : events) {
            Placement placement = event.getPlacement();
            if (placement.getPosition() != next++
                    || placement.getLocal() != applied.getLocal()
                    || StatusApplier.applies(event.getRecord())) {
                return true;
            }
        }
        return false;
    }

    /**
     * A heartbeat is never applied ahead of a trust list or a gap, or the service could accept certificates under a
     * replaced list.
     */
    private boolean overtakes(CommittedEvent event) {
        long position = event.getPlacement().getPosition();
        LedgerRecord record = event.getRecord();
        if (position == clear + 1 && !record.hasTrustList()) {
            clear = position;
        }
        return position > applied.getPosition() + NEAR
                && (record.hasStatus() || (record.hasHeartbeat() && position <= clear));
    }
}
