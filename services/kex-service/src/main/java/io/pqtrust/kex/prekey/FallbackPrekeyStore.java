package io.pqtrust.kex.prekey;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.FallbackPrekey;
import io.pqtrust.kex.directory.AnchoredRegistry;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.BulkStatement;
import io.pqtrust.kit.time.RetentionClock;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.PrekeyRegistry.Published;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.record.CertificateRef;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The ledger's fallback prekeys, and the envelopes that used each. */
@Component
final class FallbackPrekeyStore {
    private static final BulkStatement WITHDRAW = new BulkStatement(
            "UPDATE fallback_prekeys SET available = false WHERE holder = ANY (?::text[]) AND available");

    private static final BulkStatement ADD = new BulkStatement("""
            INSERT INTO fallback_prekeys (id, holder, owner, batch, ciphertext_bytes, expires_at, available)
            SELECT * FROM unnest(?::bytea[], ?::text[], ?::text[], ?::bytea[], ?::integer[], ?::timestamptz[], ?::boolean[])""");

    private static final BulkStatement USE = new BulkStatement(
            "INSERT INTO fallback_uses (prekey, envelope) SELECT * FROM unnest(?::bytea[], ?::text[]) ON CONFLICT DO NOTHING");

    private final Directory directory;
    private final JdbcClient jdbc;
    private final JdbcTemplate bulk;
    private final Clock clock;
    private final RetentionClock retention;

    FallbackPrekeyStore(
            Directory directory, JdbcClient jdbc, JdbcTemplate bulk, Clock clock, RetentionClock retention) {
        this.directory = directory;
        this.jdbc = jdbc;
        this.bulk = bulk;
        this.clock = clock;
        this.retention = retention;
    }

    void store(PrekeyChanges changes) {
        WITHDRAW.run(bulk, changes.fallbackWithdrawn, holder -> new Object[] {holder.toString()});
        ADD.run(
                bulk,
                changes.added.stream()
                        .filter(batch -> batch.content().fallback().isPresent())
                        .toList(),
                batch -> {
                    PrekeyId id = batch.content().fallback().orElseThrow();
                    Published prekey = changes.prekey(id).orElseThrow();
                    return new Object[] {
                        id.bytes().toByteArray(),
                        prekey.holder().toString(),
                        batch.owner().toString(),
                        batch.recordId().toByteArray(),
                        prekey.ciphertextBytes(),
                        Sql.time(prekey.expiresAt()),
                        prekey.available()
                    };
                });
        USE.run(bulk, changes.fallbackUses, use ->
                new Object[] {use.prekey().bytes().toByteArray(), use.envelope().toString()});
    }

    void clear() {
        jdbc.sql("DELETE FROM fallback_uses").update();
        jdbc.sql("DELETE FROM fallback_prekeys").update();
    }

    /**
     * The ledger's records are applied in order. So once the record that retires a prekey is here, so is every envelope
     * that used it, and counting those afterwards misses none.
     */
    Optional<FallbackPrekey> describe(PrekeyId id, String owner, CallContext call) {
        record Found(CertificateRef holder, boolean available) {}
        return jdbc.sql("SELECT holder, available FROM fallback_prekeys WHERE id = ? AND owner = ?")
                .params(id.bytes().toByteArray(), owner)
                .query((row, index) ->
                        new Found(CertificateRef.parse(row.getString("holder")), row.getBoolean("available")))
                .optional()
                .map(prekey -> {
                    boolean retired = !prekey.available() || isRevoked(prekey.holder(), call);
                    return jdbc.sql("""
                                    SELECT EXISTS (SELECT FROM fallback_uses WHERE prekey = :id) AS used,
                                           (SELECT count(*) FROM fallback_uses used, LATERAL (
                                                SELECT FROM inboxes WHERE envelope = used.envelope AND recipient IS NOT DISTINCT FROM :owner
                                                    AND confirmation_id IS NULL LIMIT 1) unconfirmed
                                            WHERE prekey = :id AND (SELECT expires_at FROM envelopes WHERE id = envelope) > :now) AS waiting""")
                            .param("id", id.bytes().toByteArray())
                            .param("owner", owner)
                            // Whoever holds the private half deletes it once nothing is waiting.
                            .param("now", Sql.time(retention.earliest()))
                            .query((row, index) -> FallbackPrekey.newBuilder()
                                    .setId(id.bytes())
                                    .setSerial(prekey.holder().serial().toString())
                                    .setUsed(row.getBoolean("used"))
                                    .setRetired(retired)
                                    .setWaiting(row.getInt("waiting"))
                                    .build())
                            .single();
                });
    }

    /**
     * Counts only anchored revocations, since envelopes can still be anchored after this service has seen a revocation
     * on Kafka.
     */
    private boolean isRevoked(CertificateRef holder, CallContext call) {
        AnchoredRegistry anchored = directory.anchored(call);
        anchored.preloadChains(List.of(holder));
        anchored.preloadStatuses();
        return Problems.refusal(() -> directory.chain(holder, call).requireGood(anchored, clock.instant()))
                .filter(problem -> problem.problemCode() == ProblemCode.CERTIFICATE_REVOKED)
                .isPresent();
    }
}
