package io.pqtrust.kit.limit;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.queue.OverloadedException;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** Bounds the open streams of a replica, and of each caller on it. */
@Component
public final class StreamLimiter {
    private final FairShareQuota places;

    StreamLimiter(LimitSettings settings) {
        String all = "this replica serves " + settings.streams() + " streams at once (PQTRUST_LIMIT_STREAMS)";
        String each = "a user may have " + settings.userStreams()
                + " streams open (PQTRUST_LIMIT_USER_STREAMS), so close one";
        places = new FairShareQuota(
                new FairShareQuota.Bound(settings.streams(), () -> new OverloadedException(all, Duration.ZERO)),
                new FairShareQuota.Bound(
                        settings.userStreams(),
                        () -> new OverloadedException(ProblemCode.TOO_MANY_STREAMS, each, Duration.ZERO)));
    }

    /** Takes a place, and returns what gives it back. */
    public Runnable take(Caller caller) {
        FairShareQuota.Hold place = places.holdFor(caller.id());
        place.growTo(1);
        return place::close;
    }
}
