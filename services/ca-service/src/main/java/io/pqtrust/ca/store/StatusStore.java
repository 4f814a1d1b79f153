package io.pqtrust.ca.store;

import com.google.protobuf.ByteString;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.database.RevisionCache;
import io.pqtrust.kit.database.Revisions;
import io.pqtrust.kit.outbox.Outbox;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.x509.Serial;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The status records that this CA has signed. The newest is in force, except that a revocation is final. */
@Component
public final class StatusStore {
    /** Where a certificate's first compromise and its last release stand in the order of all statuses, or 0 for none. */
    public record History(long compromised, long released) {}

    private final JdbcClient jdbc;
    private final Outbox outbox;

    private final RevisionCache<CertificateRef, Optional<StoredStatus>> inForce;
    private final GroupCommit commits;
    private final IssuerKeyStore keys;

    StatusStore(JdbcClient jdbc, Outbox outbox, Revisions revisions, GroupCommit commits, IssuerKeyStore keys) {
        inForce = revisions.cache("statuses");
        this.jdbc = jdbc;
        this.outbox = outbox;
        this.commits = commits;
        this.keys = keys;
    }

    public void saveAndAnnounce(Signed signed, CallContext call) {
        Status status = Statuses.read(signed);
        ByteString recordId =
                outbox.addUrgent(LedgerRecord.newBuilder().setStatus(signed).build(), call);
        commits.remember(CertificateRef.of(status.getCertificate()), new StoredStatus(status, recordId), call);
        commits.add(
                call,
                """
                INSERT INTO statuses (certificate, sequence, authority, number, serial, reason, time, state, payload, signature, record_id)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                CertificateRef.of(status.getCertificate()).toString(),
                status.getSequence(),
                storedSerial(status.getSigner(), call),
                status.getNumber(),
                storedSerial(status.getCertificate(), call),
                status.getReasonValue(),
                Sql.time(Timestamps.toInstant(status.getTime())),
                FieldText.of(status.getState()),
                signed.getPayload().toByteArray(),
                signed.getSignature().toByteArray(),
                recordId.toByteArray());
    }

    public Optional<StoredStatus> inForce(CertificateRef certificate, CallContext call) {
        return commits.uncommitted(certificate, StoredStatus.class, call)
                .or(() -> inForce.get(certificate, this::newest, call));
    }

    public Optional<StoredStatus> find(CertificateRef certificate, long sequence) {
        return select("certificate = ? AND sequence = ?", certificate.toString(), sequence);
    }

    /** Whether a hold on it has ever been released. */
    public boolean wasReleased(CertificateRef certificate) {
        return select("certificate = ? AND state = 'active' LIMIT 1", certificate.toString())
                .isPresent();
    }

    /** Leaves out the certificates that have no status. */
    public Map<CertificateRef, History> histories(List<CertificateRef> certificates) {
        Map<CertificateRef, History> histories = new HashMap<>();
        // RFC 5280's keyCompromise and cACompromise.
        jdbc.sql("""
                        SELECT certificate, min(position) FILTER (WHERE reason IN (1, 2)) AS compromised,
                               max(position) FILTER (WHERE state = 'active') AS released
                        FROM statuses WHERE certificate = ANY (?) GROUP BY certificate""")
                .param(certificates.stream().map(CertificateRef::toString).toArray(String[]::new))
                .query(row -> {
                    histories.put(
                            CertificateRef.parse(row.getString("certificate")),
                            new History(row.getLong("compromised"), row.getLong("released")));
                });
        return histories;
    }

    /** Only for one that can never be anchored, since the ledger has another in its place. */
    public void remove(StoredStatus displaced) {
        jdbc.sql("DELETE FROM statuses WHERE certificate = ? AND sequence = ?")
                .params(
                        CertificateRef.of(displaced.status().getCertificate()).toString(),
                        displaced.status().getSequence())
                .update();
    }

    /** The numbers up to this count that none of the key's records has. */
    public List<Long> gaps(Serial authority, long count) {
        return jdbc.sql(
                        "SELECT generate_series(1, ?) AS number EXCEPT SELECT number FROM statuses WHERE authority = ? ORDER BY number")
                .params(count, authority.toString())
                .query((row, index) -> row.getLong("number"))
                .list();
    }

    /** For each certificate that a record after {@code from} names, whether it was held or revoked at the count {@code to}. */
    public Map<CertificateRef, Boolean> changes(Serial authority, long from, long to) {
        Map<CertificateRef, Boolean> changes = new HashMap<>();
        // IS TRUE keeps a plan that was made for a small table from reading all the authority's records for each
        // change.
        jdbc.sql("""
                        SELECT certificate, (
                            SELECT state <> 'active' FROM statuses
                            WHERE certificate = changed.certificate AND (authority = :authority AND number <= :to) IS TRUE
                            ORDER BY state = 'revoked' DESC, sequence DESC LIMIT 1) AS listed
                        FROM statuses changed WHERE authority = :authority AND number > :from AND number <= :to""")
                .param("authority", authority.toString())
                .param("from", from)
                .param("to", to)
                .query(row -> {
                    changes.put(CertificateRef.parse(row.getString("certificate")), row.getBoolean("listed"));
                });
        return changes;
    }

    /** A record as it was signed. */
    public Optional<Signed> signed(Status status) {
        return jdbc.sql("SELECT payload, signature FROM statuses WHERE certificate = ? AND sequence = ?")
                .params(CertificateRef.of(status.getCertificate()).toString(), status.getSequence())
                .query((row, index) -> Signed.newBuilder()
                        .setVersion(Purpose.VERSION)
                        .setPayload(ByteString.copyFrom(row.getBytes("payload")))
                        .setSignature(ByteString.copyFrom(row.getBytes("signature")))
                        .build())
                .optional();
    }

    /** An issuer's key may be stored under its alias. */
    private String storedSerial(CertificateId certificate, CallContext call) {
        Serial alias = CertificateRef.of(certificate).alias();
        return keys.certificates(call).containsKey(alias) ? alias.toString() : certificate.getSerial();
    }

    private Optional<StoredStatus> newest(CertificateRef certificate) {
        return select("certificate = ? ORDER BY state = 'revoked' DESC, sequence DESC LIMIT 1", certificate.toString());
    }

    private Optional<StoredStatus> select(String condition, Object... values) {
        return jdbc.sql("SELECT payload, record_id FROM statuses WHERE " + condition)
                .params(values)
                .query((row, index) -> new StoredStatus(
                        Records.stored(Status.parser(), row.getBytes("payload")),
                        ByteString.copyFrom(row.getBytes("record_id"))))
                .optional();
    }

    /** What was held or revoked once that key had signed that many status records. */
    public List<CertificateRef> heldOrRevoked(Serial authority, long count) {
        return jdbc.sql("""
                        SELECT certificate FROM (
                            SELECT DISTINCT ON (certificate) certificate, state FROM statuses
                            WHERE authority = ? AND number <= ? ORDER BY certificate, state = 'revoked' DESC, sequence DESC
                        ) newest WHERE state <> 'active'""")
                .params(authority.toString(), count)
                .query((row, index) -> CertificateRef.parse(row.getString("certificate")))
                .list();
    }
}
