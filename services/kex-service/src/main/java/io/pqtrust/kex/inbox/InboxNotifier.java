package io.pqtrust.kex.inbox;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.chain.Person;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Wakes this replica's streams when an envelope arrives in their inbox. It polls the database, since another replica
 * may be the one that applies the ledger. A stream also queries after every wait, so a missed notification only delays
 * it.
 */
@Component
final class InboxNotifier extends Worker {

    private static final Duration WAIT = Duration.ofSeconds(1);

    private final JdbcClient jdbc;
    private final Map<String, List<Semaphore>> waiting = new ConcurrentHashMap<>();

    /** The newest position that has been announced, or -1 while nobody waits. */
    private long seen = -1;

    InboxNotifier(JdbcClient jdbc) {
        super("inbox-arrivals", Duration.ofMillis(100));
        this.jdbc = jdbc;
    }

    /**
     * Returns what {@code look} finds at once. If that is nothing, it waits briefly for an arrival and returns empty,
     * so that the caller is authorised again before the next query.
     */
    <T> Optional<T> lookOrWait(Person user, Supplier<Optional<T>> look, CallContext call) {
        var signal = new Semaphore(0);
        waiting.compute(user.toString(), (_, signals) -> with(signals == null ? List.of() : signals, signal));
        try {
            Optional<T> found = look.get();
            if (found.isEmpty()) {
                var _ = call.idle(() -> signal.tryAcquire(WAIT.toMillis(), TimeUnit.MILLISECONDS));
            }
            return found;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProblemException(
                    ProblemCode.UNAVAILABLE, "this replica is stopping; resume from the last cursor", e);
        } finally {
            waiting.computeIfPresent(
                    user.toString(),
                    (_, signals) -> signals.size() == 1
                            ? null
                            : signals.stream()
                                    .filter(other -> !other.equals(signal))
                                    .toList());
        }
    }

    @Override
    protected boolean step() {
        if (waiting.isEmpty()) {
            seen = -1;
            return false;
        }
        long newest = jdbc.sql("SELECT coalesce(max(position), 0) FROM inboxes")
                .query(Long.class)
                .single();
        if (seen >= 0 && newest > seen) {
            jdbc.sql("SELECT DISTINCT recipient FROM inboxes WHERE position > ?")
                    .param(seen)
                    .query((row, index) -> row.getString("recipient"))
                    .list()
                    .forEach(recipient ->
                            waiting.getOrDefault(recipient, List.of()).forEach(Semaphore::release));
        }
        seen = newest;
        return false;
    }

    private static List<Semaphore> with(List<Semaphore> signals, Semaphore signal) {
        return Stream.concat(signals.stream(), Stream.of(signal)).toList();
    }
}
