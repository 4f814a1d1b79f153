package io.pqtrust.ca.store;

import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.RevisionCache;
import io.pqtrust.kit.database.Revisions;
import io.pqtrust.pki.status.Heartbeats;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.Optional;
import java.util.UUID;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Whether this database is known to be current. One that has been moved or promoted, or that the operator calls restored, may lack
 * revocations, so the CA is paused until it has been compared with the ledger. A server that has only started again
 * may be a snapshot too, but is far more often not: then the CA waits a little for the ledger, and compares as it works.
 */
@Component
public final class RestoreState {
    private static final Duration PATIENCE_AFTER_RESTART = Duration.ofSeconds(10);

    /** How the driver reads PostgreSQL's {@code infinity}. */
    private static final Instant INDEFINITELY = OffsetDateTime.MAX.toInstant();

    /**
     * The database's row, as of now.
     *
     * @param comparisonId new with each comparison, so also a name for all that the database has held since
     * @param moved whether its cluster, timeline or files differ from those at the last comparison
     * @param restarted whether its server has started since
     * @param declared whether the settings name a restore that it has not heard of
     * @param open whether a comparison is under way
     */
    public record State(
            UUID comparisonId, boolean moved, boolean restarted, boolean declared, boolean open, Instant pausedUntil) {
        /** Whether a new comparison must begin. */
        public boolean hasChanged() {
            return moved || restarted || declared;
        }

        /** Whether the ledger may hold records of this CA's that the database lacks. */
        public boolean isInDoubt() {
            return hasChanged() || open;
        }
    }

    private final JdbcClient jdbc;
    private final Clock clock;
    private final String restoreId;
    private final RevisionCache<String, State> states;
    private final IssuerKeyStore keys;

    /** @param restoreId any text not used before tells the CA that its database was restored from a backup */
    RestoreState(
            JdbcClient jdbc,
            Revisions revisions,
            Clock clock,
            @Value("${pqtrust.ca.restore-id:}${pqtrust.restore-id:}") String restoreId,
            IssuerKeyStore keys) {
        this.jdbc = jdbc;
        this.clock = clock;
        this.restoreId = restoreId.strip();
        states = revisions.cache(Revisions.RULES);
        this.keys = keys;
    }

    public State state(CallContext call) {
        return states.get("", this::read, call);
    }

    /** While it is paused, the CA signs nothing and vouches for nothing. */
    public boolean isPaused(CallContext call) {
        return isPausedIn(state(call));
    }

    public boolean isPausedIn(State state) {
        Instant now = clock.instant();
        // A wait that began while the clock ran ahead is over once the clock has been put right.
        boolean waits =
                now.isBefore(state.pausedUntil()) && state.pausedUntil().isBefore(now.plus(Heartbeats.MAX_CLOCK_SKEW));
        return state.hasChanged() || state.pausedUntil().equals(INDEFINITELY) || waits;
    }

    /** Makes replicas take turns at a comparison, until the transaction ends. */
    public State lock() {
        return read(" FOR UPDATE");
    }

    /** Begins a comparison, or begins one again. It never shortens a pause. */
    public void open(State changed) {
        Optional<Instant> lastHeartbeat = keys.all().stream()
                .map(IssuerKeyStore.Stored::heartbeatAt)
                .filter(Instant.EPOCH::isBefore)
                .max(Comparator.naturalOrder());
        Instant now = clock.instant();
        jdbc.sql("""
                        UPDATE standing SET place = place(), server_start = pg_postmaster_start_time(), inquiry = DEFAULT,
                            restore_ids = array_append(array_remove(restore_ids, :restore::text), :restore::text),
                            opened_at = :now, held_until = CASE WHEN held_until = 'infinity' THEN held_until ELSE :until END,
                            last_known_at = coalesce(last_known_at, :heartbeat::timestamptz)""")
                .param("restore", restoreId)
                .param("heartbeat", lastHeartbeat.map(Sql::time).orElse(null))
                .param("now", Sql.time(now))
                .param("until", Sql.time(now.plus(PATIENCE_AFTER_RESTART)))
                .update();
        if (changed.moved() || changed.declared()) {
            pause();
        }
    }

    /** Pauses the CA until {@link #close}. */
    public void pause() {
        jdbc.sql("UPDATE standing SET held_until = 'infinity' WHERE held_until IS DISTINCT FROM 'infinity'")
                .update();
    }

    /** When the backup's last heartbeat was signed. Ask during a comparison. */
    public Instant lastKnownAt() {
        return jdbc.sql("SELECT coalesce(last_known_at, 'epoch') AS time FROM standing")
                .query((row, index) -> Sql.instant(row, "time"))
                .single();
    }

    public void close() {
        jdbc.sql("UPDATE standing SET inquiry = DEFAULT, opened_at = NULL, held_until = NULL, last_known_at = NULL")
                .update();
    }

    private State read(String lock) {
        return jdbc.sql("""
                        SELECT inquiry, place <> place() AS moved, server_start <> pg_postmaster_start_time() AS restarted,
                            ? <> ALL (restore_ids || ''::text) AS declared, opened_at IS NOT NULL AS open,
                            coalesce(held_until, 'epoch') AS until
                        FROM standing""" + lock)
                .param(restoreId)
                .query((row, index) -> new State(
                        row.getObject("inquiry", UUID.class),
                        row.getBoolean("moved"),
                        row.getBoolean("restarted"),
                        row.getBoolean("declared"),
                        row.getBoolean("open"),
                        Sql.instant(row, "until")))
                .single();
    }
}
