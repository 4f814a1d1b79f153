package io.pqtrust.kit.outbox;

import static java.util.Objects.requireNonNull;

import io.pqtrust.kit.Worker;
import io.pqtrust.kit.database.Wakeups;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.kit.outbox.OutboxStore.Claimed;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.stereotype.Component;

/** Sends the outbox to Kafka, urgent records first. What is lost is sent again, so even Kafka's data may be lost. */
@Component
final class OutboxRelay extends Worker {
    /** The key of {@link Wakeups} that says that a channel has answered, and so has room again. */
    static final String ROOM = "outbox room";

    /** How often to look for rows that are overdue, or that a replica has left behind. */
    private static final Duration SWEEP = Duration.ofSeconds(1);

    private static final class Route {
        private final ChannelCredit credit = new ChannelCredit();
        private final AtomicBoolean urgentUnsent = new AtomicBoolean();
        private final AtomicBoolean ordinaryUnsent = new AtomicBoolean();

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
                    route.credit.answered();
                    if (route.credit.isWindowFull()) {
                        route.ordinaryUnsent.set(true);
                    }
                    // Also if no row waits yet, since the relay's sleep must end with the shorter hold.
                    if (route.credit.isWindowFull() || route.credit.hasRows() || route.credit.holds()) {
                        wakeNow();
                    }
                }));
    }

    boolean takeCredit(String channel, int bytes) {
        return route(channel).credit.take(bytes);
    }

    /** Takes a row that had credit, once it has committed. */
    void send(Claimed row) {
        ChannelCredit credit = route(row.event().getChannel()).credit;
        credit.add(row);
        if (!credit.holds()) {
            wakeNow();
        }
    }

    /** Is told of any other row, once it has committed. */
    void stored(String channel, boolean urgent) {
        Route route = route(channel);
        route.unsent(urgent).set(true);
        if (urgent || !route.credit.isWindowFull()) {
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

    @Override
    protected Duration idle() {
        long sleep = nextSweep - System.nanoTime();
        for (Route route : routes.values()) {
            sleep = route.credit.shorten(sleep);
        }
        return Duration.ofNanos(sleep).plusMillis(1);
    }

    /** What this replica will not send now is left to the next attempt, or to another replica. */
    @Override
    protected void release() {
        routes.forEach((channel, route) -> store.giveBack(channel, route.credit.cancel()));
    }

    /** They are never held behind later rows of the backlog. */
    private boolean sendCredited(String channel) {
        Route route = route(channel);
        if (!route.credit.hasRows() || (route.credit.holds() && !route.ordinaryUnsent.get())) {
            return false;
        }
        return publish(channel, route.credit.takeBatch());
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

    /** A full window is asked again when the channel has answered something. */
    private void renewCredit(String channel) {
        Route route = route(channel);
        if (failure().isEmpty() && route.credit.renew(() -> store.room(channel)) && route.ordinaryUnsent.get()) {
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
