package io.pqtrust.ca.store;

import com.google.protobuf.ByteString;
import io.pqtrust.ca.signing.Signers;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.DatabaseLock;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.database.RevisionCache;
import io.pqtrust.kit.database.Revisions;
import io.pqtrust.kit.sealing.SealedColumn;
import io.pqtrust.kit.time.SigningTimes;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.Serial;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The issuers' keys, with the count of each one's status records and the time of its last heartbeat. */
@Component
public final class IssuerKeyStore {
    /** Bounds how often a run of revocations has the status tree updated. */
    private static final Duration MIN_HEARTBEAT_GAP = Duration.ofSeconds(2);

    private static final String HEARTBEAT_DUE = """
            ((heartbeat_at <= :stale AND heartbeat_at < not_after) OR heartbeat_at > :tooFar
             OR (heartbeat_count < status_count AND heartbeat_at NOT BETWEEN :rested AND :soon))""";

    private static final String COLUMNS = "serial, issuer, generation, not_after, status_count, heartbeat_at";

    /** A key's row. Its serial is the one that its certificate is stored under. */
    public record Stored(
            Serial serial, String issuer, int generation, Instant notAfter, long statusCount, Instant heartbeatAt) {}

    private final RevisionCache<String, Map<Serial, CertificateRef>> refs;

    private final JdbcClient jdbc;
    private final GroupCommit commits;

    IssuerKeyStore(JdbcClient jdbc, GroupCommit commits, Revisions revisions) {
        refs = revisions.cache(Revisions.RULES);
        this.jdbc = jdbc;
        this.commits = commits;
    }

    @Bean
    static SealedColumn sealedIssuerKeys() {
        return Signers.handlesIn("issuer_keys");
    }

    public void add(Serial serial, String issuer, int generation, ByteString handle, Instant notAfter) {
        jdbc.sql("INSERT INTO issuer_keys (serial, issuer, generation, handle, not_after) VALUES (?, ?, ?, ?, ?)")
                .params(serial.toString(), issuer, generation, handle.toByteArray(), Sql.time(notAfter))
                .update();
    }

    public Stored get(Serial key) {
        return jdbc.sql("SELECT " + COLUMNS + " FROM issuer_keys WHERE serial = ?")
                .param(key.toString())
                .query(IssuerKeyStore::read)
                .single();
    }

    /** Each issuer's keys are in the order of their generations. */
    public List<Stored> all() {
        return jdbc.sql("SELECT " + COLUMNS + " FROM issuer_keys ORDER BY generation")
                .query(IssuerKeyStore::read)
                .list();
    }

    public ByteString handle(Serial key) {
        return ByteString.copyFrom(jdbc.sql("SELECT handle FROM issuer_keys WHERE serial = ?")
                .param(key.toString())
                .query(byte[].class)
                .single());
    }

    /** Every key's serial and certificate, oldest first. */
    public Map<Serial, CertificateRef> certificates(CallContext call) {
        return refs.get(
                "",
                _ -> {
                    Map<Serial, CertificateRef> all = new LinkedHashMap<>();
                    jdbc.sql(
                                    "SELECT serial, ref FROM certificates WHERE serial = ANY (ARRAY(SELECT serial FROM issuer_keys)) ORDER BY number + 0")
                            .query(row -> {
                                all.put(
                                        Serial.parse(row.getString("serial")),
                                        CertificateRef.parse(row.getString("ref")));
                            });
                    return Collections.unmodifiableMap(all);
                },
                call);
    }

    /** Every key's serial, as a parameter for a query. */
    public String[] serials() {
        return jdbc.sql("SELECT serial FROM issuer_keys")
                .query(String.class)
                .list()
                .toArray(String[]::new);
    }

    /** Returns a key's count of statuses, which is the caller's to change until its transaction ends. */
    long lockStatusCount(Serial key, CallContext call) {
        return commits.guard(
                DatabaseLock.onRow("SELECT FROM issuer_keys WHERE serial = ?", key.toString()),
                () -> get(key).statusCount(),
                call);
    }

    /** The caller commits only if the count is {@code from} by then. */
    void advanceStatusCount(Serial key, long from, long to, CallContext call) {
        commits.guard(
                DatabaseLock.onRow(
                        "SELECT FROM issuer_keys WHERE serial = ? AND status_count = ?", key.toString(), from),
                () -> true,
                call);
        commits.add(call, "UPDATE issuer_keys SET status_count = ? WHERE serial = ?", to, key.toString());
    }

    /** Raises a key's count to one that the ledger has shown, and returns the count. */
    public long raiseStatusCount(Serial key, long count) {
        return jdbc.sql(
                        "UPDATE issuer_keys SET status_count = greatest(status_count, ?) WHERE serial = ? RETURNING status_count")
                .params(count, key.toString())
                .query(Long.class)
                .single();
    }

    public List<Stored> withHeartbeatDue(Instant now, Duration interval) {
        return jdbc.sql("SELECT " + COLUMNS + " FROM issuer_keys WHERE " + HEARTBEAT_DUE)
                .params(heartbeatTimes(now, interval))
                .query(IssuerKeyStore::read)
                .list();
    }

    /** Dates the key's next heartbeat, unless another replica has. Returns the row with that time and the count to state. */
    public Optional<Stored> claimHeartbeat(Serial key, Instant now, Duration interval) {
        return jdbc.sql("""
                        UPDATE issuer_keys SET heartbeat_count = status_count,
                               heartbeat_at = CASE WHEN heartbeat_at BETWEEN :now AND :tooFar THEN heartbeat_at + interval '1 ms' ELSE :now END
                        WHERE serial = :key AND %s RETURNING %s""".formatted(HEARTBEAT_DUE, COLUMNS))
                .params(heartbeatTimes(now, interval))
                .param("key", key.toString())
                .query(IssuerKeyStore::read)
                .optional();
    }

    /** Makes every key's heartbeat due now. */
    public void requestHeartbeats() {
        jdbc.sql("UPDATE issuer_keys SET heartbeat_count = -1").update();
    }

    private static Map<String, Object> heartbeatTimes(Instant now, Duration interval) {
        return Map.of(
                "now", Sql.time(now),
                "stale", Sql.time(now.minus(interval)),
                "rested", Sql.time(now.minus(MIN_HEARTBEAT_GAP)),
                "soon", Sql.time(now.plus(MIN_HEARTBEAT_GAP)),
                "tooFar", Sql.time(now.plus(SigningTimes.MAX_LEAD)));
    }

    private static Stored read(ResultSet row, int index) throws SQLException {
        return new Stored(
                Serial.parse(row.getString("serial")),
                row.getString("issuer"),
                row.getInt("generation"),
                Sql.instant(row, "not_after"),
                row.getLong("status_count"),
                Sql.instant(row, "heartbeat_at"));
    }
}
