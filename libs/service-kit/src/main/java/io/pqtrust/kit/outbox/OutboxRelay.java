package io.pqtrust.kit.outbox;

import static java.util.Objects.requireNonNull;

import io.pqtrust.kit.Worker;
import io.pqtrust.kit.database.Wakeups;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.kit.outbox.OutboxStore.Claimed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.stereotype.Component;

/**
 * Sends the outbox to Kafka, urgent records first. What is lost is sent again, so even Kafka's data may be lost.
 *
 * <p>While a channel has no backlog, the relay holds credit for some of the room in its window. A row that takes credit is
 * stored as already claimed and is sent from memory, so it is written once and never read. As in Nagle's algorithm, such
 * rows wait for the answer to the last ones, so that under load every later stage works on batches. A lone row goes at once.
 */
@Component
final class OutboxRelay extends Worker {
    /** The key of {@link Wakeups} that says that a channel has answered, and so has room again. */
    static final String ROOM = "outbox room";

    /** How often to look for rows that are overdue, or that a replica has left behind. */
    private static final Duration SWEEP = Duration.ofSeconds(1);

    /** Together these bound the memory of the rows that wait here. */
    private static final int MAX_CREDIT = 256;

    private static final int MAX_CREDITED_BYTES = 32 << 10;

    /** Rows wait no longer than this for an answer, and not at all once they are this many. */
    private static final Duration LONGEST_HOLD = Duration.ofMillis(30);

    private static final int FULL_BATCH = 100;

    private static final class Route {
        private final AtomicInteger credit = new AtomicInteger();
        private final BlockingQueue<Claimed> credited = new LinkedBlockingQueue<>();
        private final AtomicBoolean urgentUnsent = new AtomicBoolean();
        private final AtomicBoolean ordinaryUnsent = new AtomicBoolean();
        private volatile boolean full;
        private volatile long heldUntil = System.nanoTime();
        private int granted;

        boolean holds() {
            return System.nanoTime() - heldUntil < 0 && credited.size() < FULL_BATCH;
        }

        AtomicBoolean unsent(boolean urgent) {
            return urgent ? urgentUnsent : ordinaryUnsent;
        }
    }

    private final OutboxStore store;
    private final Topics topics;
    private final Map<String, Route> routes = new LinkedHashMap<>();
    private volatile long nextSweep = System.nanoTime();

    OutboxRelay(OutboxStore store, Topics topics, Channels channels, Wakeups wakeups) {
        super("outbox-relay", SWEEP);
        this.store = store;
        this.topics = topics;
        channels.all().forEach(channel -> routes.put(channel, new Route()));
        wakeups.subscribe(
                ROOM,
                () -> routes.values().forEach(route -> {
                    route.heldUntil = System.nanoTime();
                    if (route.full) {
                        route.ordinaryUnsent.set(true);
                    }
                    if (route.full || !route.credited.isEmpty()) {
                        wakeNow();
                    }
                }));
    }

    /** Whether an ordinary row may skip the backlog. If not, no later one may until this one has been sent. */
    boolean takeCredit(String channel, int bytes) {
        AtomicInteger credit = route(channel).credit;
        return credit.getAndUpdate(left -> bytes > MAX_CREDITED_BYTES ? 0 : Math.max(0, left - 1)) > 0
                && bytes <= MAX_CREDITED_BYTES;
    }

    /** Takes a row that had credit, once it has committed. */
    void send(Claimed row) {
        Route route = route(row.event().getChannel());
        route.credited.add(row);
        if (!route.holds()) {
            wakeNow();
        }
    }

    /** Is told of any other row, once it has committed. */
    void stored(String channel, boolean urgent) {
        Route route = route(channel);
        route.unsent(urgent).set(true);
        if (urgent || !route.full) {
            wakeNow();
        }
    }

    @Override
    protected boolean step() {
        boolean sweeps = failure().isPresent() || System.nanoTime() - nextSweep >= 0;
        boolean anyRows = sweeps && !store.isEmpty();
        boolean sent = false;
        boolean more = false;
        for (boolean urgent : List.of(true, false)) {
            for (String channel : routes.keySet()) {
                if (!urgent) {
                    sent |= sendCredited(channel);
                }
                if (route(channel).unsent(urgent).getAndSet(false) || anyRows) {
                    more |= sendUnsent(channel, urgent);
                }
            }
        }
        boolean overdue = anyRows && sendOverdue();
        if (sweeps && !overdue) {
            nextSweep = System.nanoTime() + SWEEP.toNanos();
        }
        if (failure().isPresent() && (sent || more || overdue)) {
            // Kafka may have come back without its data, and a record's next turn may be minutes away.
            store.expireAll();
        }
        routes.keySet().forEach(this::renewCredit);
        return more || overdue;
    }

    /** Until the next sweep, or until a hold ends, since a row that is held wakes nobody. */
    @Override
    protected Duration idle() {
        long sleep = nextSweep - System.nanoTime();
        for (Route route : routes.values()) {
            long left = route.heldUntil - System.nanoTime();
            if (left > 0 || !route.credited.isEmpty()) {
                sleep = Math.min(sleep, left);
            }
        }
        return Duration.ofNanos(sleep).plusMillis(1);
    }

    /** What this replica will not send now is left to the next attempt, or to another replica. */
    @Override
    protected void release() {
        routes.values().forEach(route -> route.credit.set(0));
        routes.keySet().forEach(channel -> store.giveBack(channel, takeCredited(channel)));
    }

    /** They are never held behind later rows of the backlog. */
    private boolean sendCredited(String channel) {
        Route route = route(channel);
        if (route.credited.isEmpty() || (route.holds() && !route.ordinaryUnsent.get())) {
            return false;
        }
        route.heldUntil = System.nanoTime() + LONGEST_HOLD.toNanos();
        return publish(channel, takeCredited(channel));
    }

    private List<Claimed> takeCredited(String channel) {
        List<Claimed> rows = new ArrayList<>();
        route(channel).credited.drainTo(rows);
        return rows;
    }

    private boolean sendUnsent(String channel, boolean urgent) {
        List<Claimed> rows = store.claimUnsent(channel, urgent);
        if (!rows.isEmpty()) {
            route(channel).unsent(urgent).set(true);
        }
        return publish(channel, rows);
    }

    private boolean sendOverdue() {
        boolean sent = false;
        for (boolean urgent : List.of(true, false)) {
            for (String channel : routes.keySet()) {
                sent |= publish(channel, store.claimOverdue(channel, urgent));
            }
        }
        return sent;
    }

    /** Asks for more once half is spent. A full window is asked again when the channel has answered something. */
    private void renewCredit(String channel) {
        Route route = route(channel);
        if (route.credit.get() > route.granted / 2 || failure().isPresent()) {
            return;
        }
        route.full = true;
        OutboxStore.Room room = store.room(channel);
        route.granted = room.backlog() ? 0 : Math.max(0, Math.min(room.rows(), MAX_CREDIT) - route.credited.size());
        route.credit.set(route.granted);
        route.full = room.rows() == 0;
        if (!route.full && route.ordinaryUnsent.get()) {
            wakeNow();
        }
    }

    private boolean publish(String channel, List<Claimed> rows) {
        try {
            topics.publish(
                    Topic.RECORDS,
                    channel,
                    rows.stream().map(Claimed::event).toList(),
                    at -> rows.get(at).traceparent());
        } catch (RuntimeException e) {
            store.giveBack(channel, rows);
            throw e;
        }
        return !rows.isEmpty();
    }

    private Route route(String channel) {
        return requireNonNull(routes.get(channel));
    }
}
