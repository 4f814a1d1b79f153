package io.pqtrust.kit.outbox;

import io.pqtrust.api.event.v1.ReplayEvent;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/**
 * Asks ledger-adapter for what this database lacks: at start-up, and whenever a gap stays open. After an upgrade, that
 * includes what only the earlier release has seen, since it skips the records that it cannot read.
 */
@Component
final class ReplayRequester extends Worker {
    private static final Duration ASK_AGAIN = Duration.ofSeconds(15);

    private static final Duration WHILE_OPEN = Duration.ofSeconds(2);

    private record Asked(ReplayEvent request, Instant time) {}

    private final ChannelCursors cursors;
    private final Topics topics;
    private final Clock clock;
    private final Map<String, ReplayEvent> lacked = new HashMap<>();
    private final Map<String, Asked> asked = new HashMap<>();

    private volatile boolean open = true;

    ReplayRequester(ChannelCursors cursors, Topics topics, Clock clock) {
        super("catch-up", Duration.ofSeconds(30));
        this.cursors = cursors;
        this.topics = topics;
        this.clock = clock;
    }

    /** Is told of a gap. One that is being watched already needs time to close. */
    void noticeGap() {
        if (!open) {
            wake();
        }
    }

    @Override
    protected Duration idle() {
        return open ? WHILE_OPEN : super.idle();
    }

    @Override
    protected boolean step() {
        // A gap that opens after the read must wake the loop.
        open = false;
        List<ChannelCursors.Cursor> all = cursors.all();
        open = all.stream().anyMatch(ChannelCursors.Cursor::hasGap);
        for (ChannelCursors.Cursor cursor : all) {
            long reached = cursor.seen() > cursor.applied() ? cursor.applied() : cursor.checked();
            ReplayEvent request = ReplayEvent.newBuilder()
                    .setChannel(cursor.channel())
                    .setLocal(cursor.local())
                    .setPosition(reached + 1)
                    .build();
            // While a replay arrives the gap is open too, and asking again would only set it back.
            boolean stuck = request.equals(lacked.put(cursor.channel(), request)) && cursor.seen() > reached;
            Asked last = asked.get(cursor.channel());
            if (last == null || (stuck && !isAwaited(request, last))) {
                topics.publish(Topic.REPLAYS, cursor.channel(), List.of(request));
                asked.put(cursor.channel(), new Asked(request, clock.instant()));
            }
        }
        return false;
    }

    private boolean isAwaited(ReplayEvent request, Asked last) {
        return last.request().equals(request)
                && Duration.between(last.time(), clock.instant()).abs().compareTo(ASK_AGAIN) < 0;
    }
}
