package io.pqtrust.kit.limit;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.queue.OverloadedException;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** Bounds the open streams of a replica, and of each caller on it. */
@Component
public final class StreamLimiter {
    private final FairShareQuota quota;

    StreamLimiter(LimitSettings settings) {
        String all = "this replica serves " + settings.streams() + " streams at once (PQTRUST_LIMIT_STREAMS)";
        String each = "a user may have " + settings.userStreams()
                + " streams open (PQTRUST_LIMIT_USER_STREAMS), so close one";
        quota = new FairShareQuota(
                new FairShareQuota.Bound(settings.streams(), () -> new OverloadedException(all, Duration.ZERO)),
                new FairShareQuota.Bound(
                        settings.userStreams(),
                        () -> new OverloadedException(ProblemCode.TOO_MANY_STREAMS, each, Duration.ZERO)));
    }

    /** Takes a permit for one stream, and returns what releases it. */
    public Runnable take(Caller caller) {
        FairShareQuota.Reservation reservation = quota.reserve(caller.id());
        reservation.growTo(1);
        return reservation::close;
    }
}
