package io.pqtrust.kex.projection;

import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.Placement;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.kit.messaging.Subscription;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.kit.outbox.ChannelCursors;
import io.pqtrust.pki.Problems;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Reads committed events ahead of {@link LedgerProjection}, which verifies every record in order and so can lag behind
 * a burst of certificates. Statuses and heartbeats then take effect at once, and are marked as anchored when the
 * projection reaches them.
 */
@Component
final class StatusLookahead extends Subscription<CommittedEvent> {
    private static final Logger LOG = LoggerFactory.getLogger(StatusLookahead.class);

    /** The projection reaches events this close within one poll, so they are not worth verifying twice. */
    private static final int NEAR = 200;

    private final Directory directory;
    private final StatusApplier statuses;
    private final ChannelCursors cursors;
    private final String channel;
    private Placement applied = Placement.getDefaultInstance();

    /** Up to this position, the ledger is known to hold no trust list that the projection lacks. */
    private long clear;

    StatusLookahead(
            Topics topics,
            TransactionTemplate transactions,
            Directory directory,
            StatusApplier statuses,
            ChannelCursors cursors,
            Channels channels) {
        super(topics, Topic.COMMITTED, ".statuses", CommittedEvent.parser(), transactions);
        this.directory = directory;
        this.statuses = statuses;
        this.cursors = cursors;
        this.channel = channels.first();
    }

    @Override
    protected void handleAll(List<CommittedEvent> events) {
        Placement now = cursors.applied(channel);
        boolean wentBack = now.getLocal() != applied.getLocal() || now.getPosition() < applied.getPosition();
        clear = wentBack ? now.getPosition() : Math.max(clear, now.getPosition());
        applied = now;
        events.stream()
                .filter(event -> event.getChannel().equals(channel)
                        && event.getPlacement().getLocal() == now.getLocal())
                .forEach(this::handle);
    }

    /**
     * A heartbeat is never applied ahead of a trust list or a gap, or the service could accept certificates under a
     * replaced list.
     */
    @Override
    protected void handle(CommittedEvent event) {
        long position = event.getPlacement().getPosition();
        LedgerRecord record = event.getRecord();
        if (position == clear + 1 && !record.hasTrustList()) {
            clear = position;
        }
        if (position > applied.getPosition() + NEAR
                && (record.hasStatus() || (record.hasHeartbeat() && position <= clear))) {
            Problems.refusal(() -> statuses.apply(record, directory.current(CallContext.internal()), false))
                    .ifPresent(problem -> LOG.debug(
                            "Skipped a record, which the projection will apply in order: {}", problem.detail()));
        }
    }
}
