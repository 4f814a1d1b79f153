package io.pqtrust.kit.limit;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.queue.OverloadedException;
import java.time.Duration;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Bounds requests' bodies: the size of each, its time to arrive, and the memory of all together. */
@Component
public final class UploadLimiter {
    /**
     * A body of this size does not count against the quota, so logins and revocations go on while large ones are
     * refused.
     */
    public static final int SMALL_BYTES = 16 << 10;

    private final FairShareQuota memory;
    private final Duration time;

    UploadLimiter(LimitSettings settings) {
        time = settings.bodyTime();
        memory = halved(settings.bodyMemory().toBytes(), "bytes of requests at once (PQTRUST_LIMIT_BODY_MEMORY)");
    }

    public Upload from(String address) {
        return new Upload(memory.reserve(address));
    }

    public Duration time() {
        return time;
    }

    public ProblemException tooSlow() {
        return new ProblemException(
                ProblemCode.TOO_SLOW,
                "a request must arrive within " + time.toSeconds() + " s (PQTRUST_LIMIT_BODY_TIME)");
    }

    private static FairShareQuota halved(long max, String what) {
        Supplier<OverloadedException> refusal = () -> new OverloadedException(
                "this replica holds " + max + " " + what + ", and half of that for one address", Duration.ZERO);
        return new FairShareQuota(new FairShareQuota.Bound(max, refusal), new FairShareQuota.Bound(max / 2, refusal));
    }

    /** One call's body. Close it when the call ends, since what was read from it lives as long. */
    public static final class Upload implements AutoCloseable {
        private final FairShareQuota.Reservation bytes;

        private Upload(FairShareQuota.Reservation bytes) {
            this.bytes = bytes;
        }

        /** Says that the body has at least this size. */
        public void reach(long size) {
            if (size > LimitSettings.MAX_BODY_BYTES) {
                throw new ProblemException(
                        ProblemCode.TOO_LARGE,
                        "a request's body may have at most " + LimitSettings.MAX_BODY_BYTES + " bytes");
            } else if (size > SMALL_BYTES) {
                bytes.growTo(size);
            }
        }

        @Override
        public void close() {
            bytes.close();
        }
    }
}
