package io.pqtrust.kex.directory;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.kit.Sql;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.status.Statuses;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The status records of every CA. Those of this organisation's own CA may be here before they are on the ledger. */
@Component
public final class StatusStore {
    private final JdbcClient jdbc;

    StatusStore(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Stores a verified status record, and advances its signer's count of consecutive records. */
    public void add(Status status, boolean anchored) {
        String signer = CertificateRef.of(status.getSigner()).toString();
        jdbc.sql("INSERT INTO authorities (ref, applied) VALUES (?, 0) ON CONFLICT DO NOTHING")
                .param(signer)
                .update();
        jdbc.sql("""
                        INSERT INTO statuses (certificate, sequence, signer, number, state, payload, anchored)
                        VALUES (?, ?, ?, ?, ?, ?, ?)
                        ON CONFLICT (certificate, sequence) DO UPDATE
                        SET signer = excluded.signer, number = excluded.number, state = excluded.state,
                            payload = excluded.payload, anchored = true
                        WHERE excluded.anchored AND NOT statuses.anchored""")
                .params(
                        CertificateRef.of(status.getCertificate()).toString(),
                        status.getSequence(),
                        signer,
                        status.getNumber(),
                        FieldText.of(status.getState()),
                        status.toByteArray(),
                        anchored)
                .update();
        jdbc.sql("""
                        WITH RECURSIVE run (number) AS (
                            SELECT applied FROM authorities WHERE ref = :signer
                            UNION
                            SELECT statuses.number FROM run JOIN statuses ON signer = :signer AND statuses.number = run.number + 1
                        )
                        UPDATE authorities SET applied = (SELECT max(number) FROM run) WHERE ref = :signer""").param("signer", signer).update();
    }

    /**
     * Marks every status as not anchored. Each stays in force, and is marked as anchored when the ledger is applied
     * again.
     */
    public void unanchor() {
        jdbc.sql("UPDATE statuses SET anchored = false").update();
    }

    Optional<Status> inForce(CertificateRef certificate, boolean anchoredOnly) {
        return jdbc
                .sql("SELECT payload FROM statuses WHERE certificate = ? AND (anchored OR NOT ?)")
                .params(certificate.toString(), anchoredOnly)
                .query(Sql.message(Status.parser()))
                .list()
                .stream()
                .max(Statuses.precedence());
    }

    /**
     * The certificates on hold or revoked after the CA's first {@code count} status records. A restored CA may have
     * lost a record that reached this service only through Kafka, and anchored another with the same number. The lost
     * one stays in force here, but no heartbeat covers it.
     */
    List<CertificateRef> heldOrRevoked(CertificateRef signer, long count) {
        return jdbc.sql("""
                        SELECT certificate FROM (
                            SELECT DISTINCT ON (certificate) certificate, state FROM statuses own
                            WHERE signer = ? AND number <= ?
                                AND (anchored OR NOT EXISTS (SELECT FROM statuses WHERE signer = own.signer AND number = own.number AND anchored))
                            ORDER BY certificate, state = 'revoked' DESC, sequence DESC
                        ) newest WHERE state <> 'active'""")
                .params(signer.toString(), count)
                .query((row, index) -> CertificateRef.parse(row.getString("certificate")))
                .list();
    }

    /**
     * For each certificate that a record between two counts names, whether {@link #heldOrRevoked} has it at the count
     * {@code to}, which may be the lower one.
     */
    Map<CertificateRef, Boolean> changes(CertificateRef signer, long from, long to) {
        Map<CertificateRef, Boolean> changes = new HashMap<>();
        jdbc.sql("""
                        SELECT certificate, coalesce((
                            SELECT state <> 'active' FROM statuses own
                            WHERE certificate = changed.certificate AND signer = :signer AND number <= :to
                              AND (anchored OR NOT EXISTS (SELECT FROM statuses WHERE signer = own.signer AND number = own.number AND anchored))
                            ORDER BY state = 'revoked' DESC, sequence DESC LIMIT 1), false) AS listed
                        FROM statuses changed WHERE signer = :signer AND number > :lower AND number <= :upper""")
                .param("signer", signer.toString())
                .param("to", to)
                .param("lower", Math.min(from, to))
                .param("upper", Math.max(from, to))
                .query(row -> {
                    changes.put(CertificateRef.parse(row.getString("certificate")), row.getBoolean("listed"));
                });
        return changes;
    }
}
