package io.pqtrust.kit.trust;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.StartupException;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.RevisionCache;
import io.pqtrust.kit.database.Revisions;
import io.pqtrust.kit.database.Wakeups;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.trust.Consortium;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The ledger's trust lists, as far as they descend from the pinned one. */
@Component
public final class TrustLists implements HealthIndicator {
    private static final Logger LOG = LoggerFactory.getLogger(TrustLists.class);

    private static final String WAKE_KEY = "trust list";

    private final PinnedTrustList pinned;
    private final Wakeups wakeups;
    private final JdbcClient jdbc;
    private final Map<Long, Consortium> parsed = new ConcurrentHashMap<>();

    private final RevisionCache<String, Long> newest;

    TrustLists(PinnedTrustList pinned, JdbcClient jdbc, Revisions revisions, Wakeups wakeups) {
        this.wakeups = wakeups;
        newest = revisions.cache(Revisions.RULES);
        this.pinned = pinned;
        this.jdbc = jdbc;
        if (!pinned.history().isEmpty()
                && onLedger(CallContext.internal()).isPresent()
                && !isPinned(list(1).signed())) {
            throw new StartupException(
                    "The trust list " + pinned.file()
                            + " is not the one that this database's consortium was founded with.",
                    "Pin the consortium's own trust list, or give this service a new database.");
        }
    }

    /** The newest list on the ledger, under which the records that follow it were admitted. */
    public Optional<Consortium> onLedger(CallContext call) {
        long sequence = newest.get(
                "SELECT coalesce(max(sequence), 0) FROM kit.trust_lists",
                query -> jdbc.sql(query).query(Long.class).single(),
                call);
        return sequence == 0 ? Optional.empty() : Optional.of(list(sequence));
    }

    /** The newest list known, whether from the ledger or from the pinned file. */
    public Optional<Consortium> newest(CallContext call) {
        return Stream.concat(onLedger(call).stream(), pinned.history().stream())
                .max(Comparator.comparingLong(Consortium::sequence));
    }

    /** The ledger's lists from the first up to this one. */
    public List<Consortium> history(Consortium upTo) {
        return LongStream.rangeClosed(1, upTo.sequence()).mapToObj(this::list).toList();
    }

    /** Takes a list from the ledger. A ledger founded on another list than the pinned one is not followed at all. */
    public void follow(SignedTrustList list) {
        Optional<Consortium> current = onLedger(CallContext.internal());
        if (current.isPresent()) {
            Problems.refusal(() -> keep(current.get().succeededBy(list)))
                    .filter(problem -> problem.problemCode() != ProblemCode.ALREADY_EXISTS)
                    .ifPresent(problem -> LOG.warn("Ignored a trust list on the ledger: {}", problem.detail()));
        } else if (pinned.history().isEmpty()) {
            throw new IllegalStateException(
                    "the ledger cannot be followed until the trust list " + pinned.file() + " exists");
        } else if (isPinned(list)) {
            keep(pinned.history().getFirst());
        } else {
            throw new IllegalStateException("the ledger was founded with another trust list than " + pinned.file());
        }
        wakeups.wake(List.of(WAKE_KEY));
    }

    /** What {@code look} gives once it is done, or at the limit. It looks again whenever a channel brings a list. */
    public <T> T await(int millis, CallContext call, Supplier<T> look, Predicate<T> done) {
        return wakeups.await(
                        WAKE_KEY,
                        Wakeups.limit(millis),
                        call,
                        () -> Optional.of(look.get()).filter(done))
                .orElseGet(look);
    }

    /** Whether this is the list that follows the newest one taken from the ledger. */
    public boolean isNext(SignedTrustList list) {
        return onLedger(CallContext.internal())
                .filter(current ->
                        Problems.refusal(() -> current.succeededBy(list)).isEmpty())
                .isPresent();
    }

    /** Goes back to the first list, so that a ledger that is read again is judged as it was written. */
    public void rewind() {
        jdbc.sql("DELETE FROM kit.trust_lists WHERE sequence > 1").update();
    }

    /** Refuses a channel that does not start with the pinned list, since it is some other consortium's. */
    public void requireFounding(String channel, LedgerRecord first) {
        if (pinned.history().isEmpty()) {
            throw new IllegalStateException(
                    channel + " cannot be followed until the trust list " + pinned.file() + " exists");
        }
        if (!isPinned(first.getTrustList())) {
            throw new IllegalStateException(channel + " was founded with another trust list than " + pinned.file());
        }
    }

    @Override
    public Health health() {
        if (pinned.history().isEmpty()) {
            return Health.down()
                    .withDetail("reason", "the trust list file does not exist yet")
                    .build();
        }
        return onLedger(CallContext.internal())
                .map(list -> Health.up().withDetail("consortium", list.id()).withDetail("sequence", list.sequence()))
                .orElseGet(() -> Health.down().withDetail("reason", "the pinned trust list is not on the ledger"))
                .build();
    }

    private boolean isPinned(SignedTrustList first) {
        return pinned.history().getFirst().signed().getPayload().equals(first.getPayload());
    }

    private void keep(Consortium list) {
        jdbc.sql("INSERT INTO kit.trust_lists (sequence, signed) VALUES (?, ?) ON CONFLICT DO NOTHING")
                .params(list.sequence(), list.signed().toByteArray())
                .update();
    }

    private Consortium list(long sequence) {
        return parsed.computeIfAbsent(
                sequence,
                absent -> Consortium.restored(jdbc.sql("SELECT signed FROM kit.trust_lists WHERE sequence = ?")
                        .param(sequence)
                        .query(Sql.message(SignedTrustList.parser()))
                        .single()));
    }
}
