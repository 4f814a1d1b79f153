package io.pqtrust.kex.directory;

import io.pqtrust.api.record.v1.Heartbeat;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.status.StatusTree;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** One CA's status tree. The first caller with a new heartbeat updates it, and the others wait for that. */
final class StatusTreeCache {
    /** After a mismatch the tree is rebuilt from every status, so this limits how often that happens. */
    private static final Duration AFTER_MISMATCH = Duration.ofSeconds(5);

    /** As {@link StatusStore#changes}. */
    interface Changes {
        Map<CertificateRef, Boolean> between(long from, long to);
    }

    private record Version(long count, StatusTree tree) {}

    private record Mismatch(Heartbeat heartbeat, long nanoTime) {}

    private final LongFunction<List<CertificateRef>> heldOrRevoked;
    private final Changes changes;

    /** The newest first, and then the one before it, for callers who read their heartbeat just before it was replaced. */
    private volatile List<Version> versions = List.of();

    private @Nullable Mismatch mismatch;

    StatusTreeCache(LongFunction<List<CertificateRef>> heldOrRevoked, Changes changes) {
        this.heldOrRevoked = heldOrRevoked;
        this.changes = changes;
    }

    /** The tree whose root the heartbeat signs. Empty if the statuses here give another. */
    Optional<StatusTree> matching(Heartbeat heartbeat) {
        return cached(heartbeat).or(() -> update(heartbeat));
    }

    private Optional<StatusTree> cached(Heartbeat heartbeat) {
        return versions.stream()
                .map(Version::tree)
                .filter(tree -> matches(tree, heartbeat))
                .findFirst();
    }

    private synchronized Optional<StatusTree> update(Heartbeat heartbeat) {
        Optional<StatusTree> meanwhile = cached(heartbeat);
        if (meanwhile.isPresent()
                || (mismatch != null
                        && mismatch.heartbeat().equals(heartbeat)
                        && System.nanoTime() - mismatch.nanoTime() < AFTER_MISMATCH.toNanos())) {
            return meanwhile;
        }
        long count = heartbeat.getStatusCount();
        Optional<Version> last = versions.stream().findFirst();
        // A restored CA may have put other records under numbers that the last tree covers.
        StatusTree tree = last.map(known -> known.tree().with(changes.between(known.count(), count)))
                .filter(updated -> matches(updated, heartbeat))
                .orElseGet(() -> new StatusTree(heldOrRevoked.apply(count)));
        if (!matches(tree, heartbeat)) {
            mismatch = new Mismatch(heartbeat, System.nanoTime());
            return Optional.empty();
        }
        var next = new Version(count, tree);
        versions = last.map(known -> List.of(next, known)).orElse(List.of(next));
        return Optional.of(tree);
    }

    private static boolean matches(StatusTree tree, Heartbeat heartbeat) {
        return tree.root().equals(heartbeat.getStatusRoot());
    }
}
