package io.pqtrust.kit.limit;

import io.pqtrust.kit.queue.OverloadedException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** A limited resource, of which one holder may reserve only a share. */
final class FairShareQuota {
    /** A limit, and the refusal of whatever would exceed it. */
    record Bound(long max, Supplier<OverloadedException> refusal) {}

    private final Bound all;
    private final Bound share;
    private final Map<String, Long> held = new HashMap<>();
    private long total;

    FairShareQuota(Bound all, Bound share) {
        this.all = all;
        this.share = share;
    }

    Reservation reserve(String holder) {
        return new Reservation(holder);
    }

    /** One call's reservation. It starts empty, and cannot grow once it is closed. */
    final class Reservation {
        private final String holder;
        private long amount;
        private boolean closed;

        private Reservation(String holder) {
            this.holder = holder;
        }

        void growTo(long wanted) {
            synchronized (held) {
                long more = wanted - amount;
                if (closed || more <= 0) {
                    return;
                } else if (held.getOrDefault(holder, 0L) + more > share.max()) {
                    throw share.refusal().get();
                } else if (total + more > all.max()) {
                    throw all.refusal().get();
                }
                held.merge(holder, more, Long::sum);
                total += more;
                amount = wanted;
            }
        }

        void close() {
            synchronized (held) {
                held.computeIfPresent(holder, (_, had) -> had == amount ? null : had - amount);
                total -= amount;
                amount = 0;
                closed = true;
            }
        }
    }
}
