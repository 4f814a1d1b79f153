package io.pqtrust.ca.revocation;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.Heartbeat;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.store.RestoreState;
import io.pqtrust.ca.store.StatusHistory;
import io.pqtrust.ca.store.StatusStore;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.outbox.Outbox;
import io.pqtrust.kit.time.SigningTimes;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.status.StatusTree;
import io.pqtrust.pki.x509.Serial;
import jakarta.annotation.PreDestroy;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Sends each issuer's heartbeat at a steady interval, and soon after its status records change. */
@Component
final class HeartbeatSender extends Worker {
    /** Bounds how often a run of revocations has the status tree updated. */
    private static final Duration MIN_GAP = Duration.ofSeconds(2);

    private static final String DUE = """
            ((heartbeat_at <= :stale AND heartbeat_at < not_after) OR heartbeat_at > :tooFar
             OR (heartbeat_count < status_count AND heartbeat_at NOT BETWEEN :rested AND :soon))""";

    private record Due(Serial key, long statusCount, Instant time) {}

    /** A recovery may put other records behind a count, and then the inquiry is another too. */
    private record Tree(long statusCount, UUID inquiry, StatusTree tree) {}

    private final RestoreState restoreState;
    private final Issuers issuers;
    private final StatusStore statuses;
    private final StatusHistory history;
    private final ConsortiumId consortium;
    private final Outbox outbox;
    private final JdbcClient jdbc;
    private final TransactionTemplate transactions;
    private final Clock clock;
    private final Duration interval;
    private final Map<Serial, Tree> trees = new ConcurrentHashMap<>();
    private final KeyJobRunner lanes = new KeyJobRunner("heartbeats", this::sendIfDue);

    /**
     * @param interval how often each issuer signs a heartbeat. Keep it well below every member's {@code
     *     PQTRUST_KEX_MAX_STATUS_AGE}
     */
    HeartbeatSender(
            RestoreState restoreState,
            Issuers issuers,
            StatusStore statuses,
            StatusHistory history,
            ConsortiumId consortium,
            Outbox outbox,
            JdbcClient jdbc,
            TransactionTemplate transactions,
            Clock clock,
            @Value("${pqtrust.ca.heartbeat-interval:60s}") Duration interval) {
        super("heartbeats", Duration.ofMillis(500));
        this.restoreState = restoreState;
        this.issuers = issuers;
        this.statuses = statuses;
        this.history = history;
        this.consortium = consortium;
        this.outbox = outbox;
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.clock = clock;
        this.interval = interval;
    }

    @PreDestroy
    void close() {
        lanes.close();
    }

    @Override
    protected boolean step() {
        if (restoreState.isHeld()) {
            return false;
        }
        lanes.start(jdbc
                .sql("SELECT serial FROM issuer_keys WHERE " + DUE)
                .params(times(clock.instant()))
                .query((row, index) -> Serial.parse(row.getString("serial")))
                .list()
                .stream()
                .map(issuers::withSerial)
                .toList());
        return false;
    }

    /** Claims one key at a time, since a revocation may be locking two of them in another order. */
    private void sendIfDue(IssuerKey key) {
        // The time is taken before the count is read, so a heartbeat covers every revocation acknowledged before it.
        Instant now = clock.instant();
        jdbc.sql("""
                        UPDATE issuer_keys SET heartbeat_count = status_count,
                            heartbeat_at = CASE WHEN heartbeat_at BETWEEN :now AND :tooFar THEN heartbeat_at + interval '1 ms' ELSE :now END
                        WHERE serial = :key AND %s RETURNING status_count, heartbeat_at""".formatted(DUE))
                .params(times(now))
                .param("key", key.serial().toString())
                .query((row, index) ->
                        new Due(key.serial(), row.getLong("status_count"), Sql.instant(row, "heartbeat_at")))
                .optional()
                .ifPresent(this::send);
    }

    private Map<String, Object> times(Instant now) {
        return Map.of(
                "now", Sql.time(now),
                "stale", Sql.time(now.minus(interval)),
                "rested", Sql.time(now.minus(MIN_GAP)),
                "soon", Sql.time(now.plus(MIN_GAP)),
                "tooFar", Sql.time(now.plus(SigningTimes.MAX_LEAD)));
    }

    private void send(Due due) {
        IssuerKey issuer = issuers.withSerial(due.key());
        Heartbeat heartbeat = Heartbeat.newBuilder()
                .setSigner(issuer.registration().ref().toId())
                .setTime(Timestamps.of(due.time()))
                .setStatusCount(due.statusCount())
                .setStatusRoot(root(due))
                .build();
        LedgerRecord record = LedgerRecord.newBuilder()
                .setHeartbeat(Purpose.HEARTBEAT.sign(consortium.value(), heartbeat, issuer.key()))
                .build();
        transactions.executeWithoutResult(transaction -> outbox.replace("heartbeat " + issuer.serial(), record));
    }

    private ByteString root(Due due) {
        UUID inquiry = restoreState.state().inquiry();
        Tree last = trees.get(due.key());
        StatusTree tree = last != null && last.inquiry().equals(inquiry) && last.statusCount() <= due.statusCount()
                ? last.tree().with(history.changes(due.key(), last.statusCount(), due.statusCount()))
                : new StatusTree(statuses.heldOrRevoked(due.key(), due.statusCount()));
        trees.put(due.key(), new Tree(due.statusCount(), inquiry, tree));
        return tree.root();
    }
}
