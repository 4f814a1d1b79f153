package io.pqtrust.kit.audit;

import static java.util.Objects.requireNonNull;

import io.pqtrust.api.Printable;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.access.v1.AuditEntry;
import io.pqtrust.api.access.v1.ListAuditEntriesRequest;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.BulkStatement;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.pki.audit.AuditChain;
import io.pqtrust.pki.audit.AuditVerdict;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The audit log's tables. An entry is queued in the transaction of what it records, and is hash-chained later, so
 * calls never wait for one another.
 */
@Component
public final class AuditLog {
    static final String DONE = "done";
    static final String NO_ROLE = "none";

    private static final int BATCH = 1000;
    private static final int MAX_ACTOR = 300;
    private static final int MAX_DETAIL = 2000;

    private static final BulkStatement ENQUEUE = new BulkStatement("""
            INSERT INTO kit.audit_queue (time, actor, role, action, outcome, detail)
            SELECT * FROM unnest(?::timestamptz[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[])""");

    /** The entries' text moves inside the database. */
    private static final BulkStatement CHAIN = new BulkStatement("""
            WITH taken AS (
                DELETE FROM kit.audit_queue queued
                USING unnest(?::int8[], ?::int8[], ?::int4[], ?::bytea[]) AS link (id, sequence, version, hash)
                WHERE queued.id = link.id
                RETURNING sequence, version, time, actor, role, action, outcome, detail, hash
            )
            INSERT INTO kit.audit_log (sequence, version, time, actor, role, action, outcome, detail, hash)
            SELECT * FROM taken ORDER BY sequence""");

    private final JdbcClient jdbc;
    private final JdbcTemplate batches;
    private final GroupCommit groupCommit;
    private final TransactionTemplate transactions;
    private final Clock clock;
    private final AtomicBoolean queued = new AtomicBoolean();

    AuditLog(
            JdbcClient jdbc,
            JdbcTemplate batches,
            GroupCommit groupCommit,
            TransactionTemplate transactions,
            Clock clock) {
        this.jdbc = jdbc;
        this.batches = batches;
        this.groupCommit = groupCommit;
        this.transactions = transactions;
        this.clock = clock;
    }

    /** Records what the service did on nobody's request, in the caller's transaction. */
    public void addOwn(String action, String detail) {
        addAlone(call -> add("service", NO_ROLE, action, DONE, detail, call));
    }

    /** For an entry that goes with no call's writes, such as a refusal. It joins this thread's transaction, if there is one. */
    void addAlone(Consumer<CallContext> entry) {
        transactions.executeWithoutResult(_ -> entry.accept(CallContext.internal()));
    }

    void add(String actor, String role, String action, String outcome, String detail, CallContext call) {
        groupCommit.add(
                call,
                ENQUEUE,
                clock.instant(),
                line(actor, MAX_ACTOR),
                role,
                action,
                outcome,
                line(detail, MAX_DETAIL));
        GroupCommit.afterCommit(call, () -> queued.set(true));
    }

    /** Whether this replica has queued an entry since it was last asked. */
    boolean takeQueued() {
        return queued.getAndSet(false);
    }

    /** Moves a batch from the queue to the chain, and returns whether more may wait. Replicas take turns. */
    public boolean chain() {
        if (!jdbc.sql("SELECT EXISTS (SELECT FROM kit.audit_queue)")
                .query(Boolean.class)
                .single()) {
            return false;
        }
        return requireNonNull(transactions.execute(transaction -> {
            Sql.lock(jdbc, "audit log");
            List<Map.Entry<Long, AuditEntry>> waiting = jdbc.sql("SELECT * FROM kit.audit_queue ORDER BY id LIMIT ?")
                    .param(BATCH)
                    .query((row, index) ->
                            Map.entry(row.getLong("id"), content(row).build()))
                    .list();
            AuditChain chain = head();
            List<@Nullable Object[]> links = new ArrayList<>();
            for (Map.Entry<Long, AuditEntry> next : waiting) {
                AuditEntry entry = chain.link(next.getValue());
                chain = AuditChain.at(entry);
                links.add(new Object[] {
                    next.getKey(),
                    entry.getSequence(),
                    entry.getVersion(),
                    HexFormat.of().parseHex(entry.getHash())
                });
            }
            CHAIN.run(batches, links);
            return waiting.size() == BATCH;
        }));
    }

    public AuditChain head() {
        return atOrBefore(Long.MAX_VALUE);
    }

    public AuditChain atOrBefore(long sequence) {
        return jdbc.sql("SELECT * FROM kit.audit_log WHERE sequence <= ? ORDER BY sequence DESC LIMIT 1")
                .param(sequence)
                .query((row, index) -> AuditChain.at(entry(row)))
                .optional()
                .orElse(AuditChain.START);
    }

    /** Checks the entries that follow a known place, up to a sequence. */
    public AuditVerdict verify(AuditChain start, long through) {
        Iterator<AuditEntry> entries = Stream.iterate(
                        between(start.sequence(), through),
                        batch -> !batch.isEmpty(),
                        batch -> between(batch.getLast().getSequence(), through))
                .flatMap(List::stream)
                .iterator();
        return AuditVerdict.of(start, () -> entries, List.of());
    }

    public List<AuditEntry> find(ListAuditEntriesRequest filter, long after, int limit) {
        return jdbc.sql("""
                SELECT * FROM kit.audit_log
                WHERE sequence > :after AND time >= :since AND :actor IN ('', actor) AND :action IN ('', action)
                  AND NOT (:refused AND outcome = :done)
                ORDER BY sequence LIMIT :limit""")
                .param("after", after)
                .param("since", Sql.time(Timestamps.toInstant(filter.getSince())))
                .param("actor", filter.getActor())
                .param("action", filter.getAction())
                .param("refused", filter.getRefused())
                .param("done", DONE)
                .param("limit", limit)
                .query((row, index) -> entry(row))
                .list();
    }

    private List<AuditEntry> between(long after, long through) {
        return jdbc.sql("SELECT * FROM kit.audit_log WHERE sequence > ? AND sequence <= ? ORDER BY sequence LIMIT ?")
                .params(after, through, BATCH)
                .query((row, index) -> entry(row))
                .list();
    }

    private static AuditEntry entry(ResultSet row) throws SQLException {
        return content(row)
                .setSequence(row.getLong("sequence"))
                .setVersion(row.getInt("version"))
                .setHash(HexFormat.of().formatHex(row.getBytes("hash")))
                .build();
    }

    private static AuditEntry.Builder content(ResultSet row) throws SQLException {
        return AuditEntry.newBuilder()
                .setTime(Timestamps.of(Sql.instant(row, "time")))
                .setActor(row.getString("actor"))
                .setRole(row.getString("role"))
                .setAction(row.getString("action"))
                .setOutcome(row.getString("outcome"))
                .setDetail(row.getString("detail"));
    }

    static String line(String text, int limit) {
        String printable = Printable.of(text);
        return printable.codePointCount(0, printable.length()) <= limit
                ? printable
                : printable.substring(0, printable.offsetByCodePoints(0, limit)) + "...";
    }
}
