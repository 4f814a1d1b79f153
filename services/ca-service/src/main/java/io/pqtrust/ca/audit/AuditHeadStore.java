package io.pqtrust.ca.audit;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.AuditHead;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.time.SigningTimes;
import io.pqtrust.pki.audit.AuditChain;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The place in the audit log that was last signed for the ledger, and the requests to sign it early. */
@Component
public final class AuditHeadStore {
    /** A head is provisional if it was signed after the clock had gone back. */
    record Head(AuditChain position, Instant time, boolean provisional) {}

    private final JdbcClient jdbc;

    AuditHeadStore(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Whether this database knows of a head. After a clock's jump, one that it signed may be dated later than its newest. */
    public boolean knows(AuditHead head) {
        // PostgreSQL rounds a time to microseconds.
        return jdbc.sql("""
                        SELECT signed_at >= :time OR (
                            sequence >= :sequence AND EXISTS (SELECT FROM kit.audit_log WHERE sequence = :sequence AND hash = :hash))
                        FROM audit_head""")
                .param("time", Sql.time(Timestamps.toInstant(head.getTime()).minusMillis(1)))
                .param("sequence", head.getPosition().getSequence())
                .param("hash", head.getPosition().getHash().toByteArray())
                .query(Boolean.class)
                .single();
    }

    /** How many of the entries that a head covers are missing from the log. */
    public long entriesMissingUnder(AuditHead head) {
        long present = jdbc.sql("""
                        SELECT coalesce((SELECT max(sequence) FROM kit.audit_log WHERE time <= :time), 0)
                             + (SELECT count(*) FROM kit.audit_queue WHERE time <= :time)""")
                .param("time", Sql.time(Timestamps.toInstant(head.getTime())))
                .query(Long.class)
                .single();
        return Math.max(0, head.getPosition().getSequence() - present);
    }

    /** Locks the last head, if the next is due and no other replica is signing it. */
    Optional<Head> claimIfDue(Instant now, Duration interval) {
        return jdbc.sql("""
                        SELECT sequence, hash, signed_at, provisional FROM audit_head
                        WHERE signed_at <= ? OR signed_at > ? OR EXISTS (SELECT FROM audit_head_requests) FOR UPDATE SKIP LOCKED""")
                .params(Sql.time(now.minus(interval)), Sql.time(now.plus(SigningTimes.MAX_LEAD)))
                .query((row, index) -> new Head(
                        new AuditChain(row.getLong("sequence"), HexFormat.of().formatHex(row.getBytes("hash"))),
                        Sql.instant(row, "signed_at"),
                        row.getBoolean("provisional")))
                .optional();
    }

    void clearRequests() {
        jdbc.sql("DELETE FROM audit_head_requests").update();
    }

    void save(Head head) {
        jdbc.sql("UPDATE audit_head SET sequence = ?, hash = ?, signed_at = ?, provisional = ?")
                .params(
                        head.position().sequence(),
                        HexFormat.of().parseHex(head.position().hash()),
                        Sql.time(head.time()),
                        head.provisional())
                .update();
    }
}
