package io.pqtrust.ca.recovery;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.Losses;
import io.pqtrust.api.ca.v1.Recovery;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.ca.store.RestoreState;
import io.pqtrust.kit.Sql;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The signs that the database was restored, and the reports that they become. */
@Component
final class RestoreFindings {
    /** What a finding's subject and amount are. */
    enum Kind {
        /** The operator has declared a restore. */
        DECLARATION,
        /** A recovered certificate's serial. */
        CERTIFICATE,
        /** A recovered status record's id. */
        STATUS,
        /** A key's serial, and how many status records it is known to have numbered. */
        STATUS_COUNT,
        /** A certificate's serial, and the reason of a hold or revocation of it that the ledger's record has displaced. */
        DISPLACED_REVOCATION,
        /** A batch's id, and its size. */
        DIGEST_BATCH,
        /** How many entries the log lacks. */
        AUDIT_LOG,
        /** The serial of a CA's certificate whose key is gone. */
        ISSUER_KEY,
        /** The name of a certificate that such a key signed. */
        ORPHAN
    }

    /** The successor of a certificate whose hold or revocation has come back from the ledger. */
    record BlockedRenewal(Serial serial, Instant blockedAt, RevocationReason reason) {}

    private final JdbcClient jdbc;
    private final RestoreState restoreState;
    private final Clock clock;

    RestoreFindings(JdbcClient jdbc, RestoreState restoreState, Clock clock) {
        this.jdbc = jdbc;
        this.restoreState = restoreState;
        this.clock = clock;
    }

    /** Pauses the CA. Several channels may show the same thing, and it counts once, at its greatest amount. */
    void add(Kind kind, Object subject, long amount) {
        restoreState.pause();
        jdbc.sql("""
                        INSERT INTO findings (kind, subject, amount) VALUES (?, ?, ?)
                        ON CONFLICT (kind, subject) DO UPDATE SET amount = greatest(findings.amount, excluded.amount)""").params(kind.name(), subject.toString(), amount).update();
    }

    boolean any() {
        return jdbc.sql("SELECT EXISTS (SELECT FROM findings)")
                .query(Boolean.class)
                .single();
    }

    Map<String, Long> of(Kind kind) {
        Map<String, Long> amounts = new TreeMap<>();
        jdbc.sql("SELECT subject, amount FROM findings WHERE kind = ?")
                .param(kind.name())
                .query(row -> {
                    amounts.put(row.getString("subject"), row.getLong("amount"));
                });
        return amounts;
    }

    /** Completes the report from the findings, which it then replaces. */
    Recovery close(Recovery.Builder report, long lostStatuses) {
        Recovery complete = report.setBackupTime(Timestamps.of(restoreState.lastKnownAt()))
                .setFinishedAt(Timestamps.of(clock.instant()))
                .setCertificates(total(Kind.CERTIFICATE))
                .setStatuses(total(Kind.STATUS))
                .setLosses(Losses.newBuilder()
                        .setDigestCertificates(total(Kind.DIGEST_BATCH))
                        .setStatuses(lostStatuses)
                        .setAuditEntries(total(Kind.AUDIT_LOG))
                        .addAllIssuerKeys(of(Kind.ISSUER_KEY).keySet())
                        .setOrphanedCertificates(total(Kind.ORPHAN)))
                .build();
        jdbc.sql("INSERT INTO recoveries (report) VALUES (?)")
                .param(complete.toByteArray())
                .update();
        jdbc.sql("DELETE FROM findings").update();
        return complete;
    }

    List<Recovery> reports() {
        return jdbc.sql("SELECT report FROM recoveries ORDER BY number")
                .query(Sql.message(Recovery.parser()))
                .list();
    }

    /** The certificates with a status record that has come back from the ledger. */
    Set<Serial> withRecoveredStatus() {
        return jdbc.sql("SELECT serial FROM statuses JOIN findings ON kind = ? AND subject = encode(record_id, 'hex')")
                .param(Kind.STATUS.name())
                .query((row, index) -> Serial.parse(row.getString("serial")))
                .set();
    }

    List<BlockedRenewal> blockedRenewals() {
        return jdbc.sql("""
                        SELECT c.renewed_by, b.time, b.reason FROM blocked b JOIN certificates c USING (serial)
                        WHERE c.renewed_by IS NOT NULL AND b.reason <> ? AND b.certificate IN (
                            SELECT certificate FROM statuses JOIN findings ON kind = ? AND subject = encode(record_id, 'hex'))""")
                .params(RevocationReason.REVOCATION_REASON_SUPERSEDED_VALUE, Kind.STATUS.name())
                .query((row, index) -> new BlockedRenewal(
                        Serial.parse(row.getString("renewed_by")),
                        Sql.instant(row, "time"),
                        RevocationReason.forNumber(row.getInt("reason"))))
                .list();
    }

    private long total(Kind kind) {
        return jdbc.sql("SELECT coalesce(sum(amount), 0) FROM findings WHERE kind = ?")
                .param(kind.name())
                .query(Long.class)
                .single();
    }
}
