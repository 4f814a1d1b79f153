package io.pqtrust.kex.directory;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.BulkStatement;
import io.pqtrust.kit.database.RevisionCache;
import io.pqtrust.kit.database.Revisions;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.status.Statuses;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The status records of every CA. Those of this organisation's own CA may be here before they are on the ledger. */
@Component
public final class StatusStore {
    private static final BulkStatement ADD = new BulkStatement("""
            INSERT INTO statuses (certificate, sequence, signer, number, state, payload, anchored)
            SELECT * FROM unnest(?::text[], ?::bigint[], ?::text[], ?::bigint[], ?::text[], ?::bytea[], ?::boolean[])
            ON CONFLICT (certificate, sequence) DO UPDATE
            SET signer = excluded.signer, number = excluded.number, state = excluded.state,
                payload = excluded.payload, anchored = true
            WHERE excluded.anchored AND NOT statuses.anchored""");

    private final JdbcClient jdbc;
    private final JdbcTemplate bulk;
    private final RevisionCache<CertificateRef, Optional<Status>> inForce;

    StatusStore(JdbcClient jdbc, JdbcTemplate bulk, Revisions revisions) {
        this.jdbc = jdbc;
        this.bulk = bulk;
        inForce = revisions.cache("statuses");
    }

    /** Stores verified status records. Of two with one certificate and sequence, the first counts. */
    public void addAll(List<Status> statuses, boolean anchored) {
        Map<String, Status> distinct = new LinkedHashMap<>();
        statuses.forEach(status ->
                distinct.putIfAbsent(CertificateRef.of(status.getCertificate()) + " " + status.getSequence(), status));
        ADD.run(bulk, distinct.values(), status -> new Object[] {
            CertificateRef.of(status.getCertificate()).toString(),
            status.getSequence(),
            CertificateRef.of(status.getSigner()).toString(),
            status.getNumber(),
            FieldText.of(status.getState()),
            status.toByteArray(),
            anchored
        });
        statuses.stream()
                .map(status -> CertificateRef.of(status.getSigner()).toString())
                .distinct()
                .forEach(this::advance);
    }

    /** Advances a CA's count of consecutive records. A join in place of LATERAL may be planned to read all of them. */
    private void advance(String signer) {
        jdbc.sql("INSERT INTO authorities (ref, applied) VALUES (?, 0) ON CONFLICT DO NOTHING")
                .param(signer)
                .update();
        jdbc.sql("""
                        WITH RECURSIVE run (number) AS (
                            SELECT applied FROM authorities WHERE ref = :signer
                            UNION
                            SELECT next.number FROM run, LATERAL (
                                SELECT number FROM statuses WHERE signer = :signer AND number = run.number + 1 LIMIT 1) next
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

    /** The status in force, whether or not it is on the ledger yet. */
    Optional<Status> inForce(CertificateRef certificate, CallContext call) {
        return inForce.get(
                certificate,
                _ -> Optional.ofNullable(read(Set.of(certificate), false).get(certificate)),
                call);
    }

    /** The statuses that are in force by the ledger's records alone. */
    Map<CertificateRef, Status> anchored(Set<CertificateRef> certificates) {
        return read(certificates, true);
    }

    private Map<CertificateRef, Status> read(Set<CertificateRef> certificates, boolean anchoredOnly) {
        return jdbc
                .sql("SELECT payload FROM statuses WHERE certificate = ANY (?::text[]) AND (anchored OR NOT ?)")
                .param(certificates.stream().map(CertificateRef::toString).toArray(String[]::new))
                .param(anchoredOnly)
                .query(Sql.message(Status.parser()))
                .list()
                .stream()
                .collect(Collectors.toMap(
                        status -> CertificateRef.of(status.getCertificate()),
                        status -> status,
                        BinaryOperator.maxBy(Statuses.precedence())));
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
