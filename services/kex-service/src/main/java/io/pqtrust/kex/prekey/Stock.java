package io.pqtrust.kex.prekey;

import com.google.protobuf.ByteString;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.chain.PrekeyRegistry.Published;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.CertificateRef;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The prekeys of one KEM certificate that are neither spent nor withdrawn.
 *
 * @param share how many one sender may spend until the next batch; empty before the first
 * @param spent what each sender has spent since the last batch
 */
public record Stock(
        CertificateRef holder,
        Optional<Integer> share,
        Map<String, Integer> spent,
        List<Entry> entries,
        boolean fallbackUsed) {

    /** A stock that is full holds this many senders' shares. */
    private static final int SHARES = 4;

    /** A prekey, and the id of the record that published it. */
    record Entry(PrekeyId id, ByteString batch, Published published) {}

    int allowance(Person sender) {
        return share.orElse(0) - spent.getOrDefault(sender.toString(), 0);
    }

    public boolean hasOneTimeFor(Person sender, Instant now) {
        return allowance(sender) > 0 && !oneTime(now).isEmpty();
    }

    public boolean hasPrekeyFor(Person sender, Instant now) {
        return hasOneTimeFor(sender, now) || fallback(now).isPresent();
    }

    int mostSpent() {
        return spent.values().stream().mapToInt(Integer::intValue).max().orElse(0);
    }

    /** The one-time prekeys that outlast any envelope made now. */
    List<Entry> oneTime(Instant now) {
        Instant needed = now.plus(SignedPrekeys.LIFETIME_NEEDED);
        return entries.stream()
                .filter(entry -> !entry.published().fallback()
                        && entry.published().expiresAt().isAfter(needed))
                .toList();
    }

    Optional<Entry> fallback(Instant now) {
        Instant needed = now.plus(SignedPrekeys.LIFETIME_NEEDED);
        return entries.stream()
                .filter(entry -> entry.published().fallback()
                        && !entry.published().expiresAt().isBefore(needed))
                .findFirst();
    }

    /**
     * Whether its holder should publish more, once this many more are spent. One who has set the share to 0 wants no
     * one-time prekeys.
     */
    boolean isLow(int more, Instant now) {
        int size = SHARES * share.orElse(0);
        if (share.isPresent() && size == 0) {
            return fallbackUsed;
        }
        return 2 * (oneTime(now).size() - more) <= size
                || 2 * SHARES * (mostSpent() + more) >= size
                || fallbackUsed
                || fallback(now).isEmpty();
    }
}
