package io.pqtrust.kit.limit;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.queue.OverloadedException;
import java.time.Duration;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Bounds the open streams and the waiting calls of a replica, and of each caller on it. */
@Component
public final class StreamLimiter {
    private final FairShareQuota quota;
    private final FairShareQuota waits;

    StreamLimiter(LimitSettings settings) {
        String all = "this replica serves " + settings.streams() + " streams at once (PQTRUST_LIMIT_STREAMS)";
        String each = "a user may have " + settings.userStreams()
                + " streams open (PQTRUST_LIMIT_USER_STREAMS), so close one";
        Supplier<OverloadedException> crowded =
                () -> new OverloadedException("too many calls are waiting on this replica", Duration.ZERO);
        // A waiting call's connection is never evicted, so a quarter are kept from them. Streams wait too.
        long waiting = Math.max(settings.streams(), settings.connections() * 3L / 4);
        waits = new FairShareQuota(
                new FairShareQuota.Bound(waiting, crowded),
                new FairShareQuota.Bound(Math.max(settings.userStreams(), waiting / 2), crowded));
        quota = new FairShareQuota(
                new FairShareQuota.Bound(settings.streams(), () -> new OverloadedException(all, Duration.ZERO)),
                new FairShareQuota.Bound(
                        settings.userStreams(),
                        () -> new OverloadedException(ProblemCode.TOO_MANY_STREAMS, each, Duration.ZERO)));
    }

    /** Takes a permit for one stream, and returns what releases it. */
    public Runnable take(Caller caller) {
        return take(quota, caller.id());
    }

    /** The same for a call that is about to wait. */
    public Runnable takeForWait(String party) {
        return take(waits, party);
    }

    private static Runnable take(FairShareQuota from, String party) {
        FairShareQuota.Reservation reservation = from.reserve(party);
        reservation.growTo(1);
        return reservation::close;
    }
}
