package io.pqtrust.kit.limit;

import io.pqtrust.kit.queue.OverloadedException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Something of which a replica has a fixed amount, and one party may hold only a share. */
final class FairShareQuota {
    /** An amount, and the refusal of whatever would go past it. */
    record Bound(long most, Supplier<OverloadedException> refusal) {}

    private final Bound all;
    private final Bound share;
    private final Map<String, Long> held = new HashMap<>();
    private long total;

    FairShareQuota(Bound all, Bound share) {
        this.all = all;
        this.share = share;
    }

    Hold holdFor(String party) {
        return new Hold(party);
    }

    /** What one call holds. It starts empty, and takes nothing once it is closed. */
    final class Hold {
        private final String party;
        private long amount;
        private boolean closed;

        private Hold(String party) {
            this.party = party;
        }

        void growTo(long wanted) {
            synchronized (held) {
                long more = wanted - amount;
                if (closed || more <= 0) {
                    return;
                } else if (held.getOrDefault(party, 0L) + more > share.most()) {
                    throw share.refusal().get();
                } else if (total + more > all.most()) {
                    throw all.refusal().get();
                }
                held.merge(party, more, Long::sum);
                total += more;
                amount = wanted;
            }
        }

        void close() {
            synchronized (held) {
                held.computeIfPresent(party, (_, had) -> had == amount ? null : had - amount);
                total -= amount;
                amount = 0;
                closed = true;
            }
        }
    }
}
