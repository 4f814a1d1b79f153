package io.pqtrust.kex.prekey;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.FallbackPrekey;
import io.pqtrust.api.kex.v1.PrekeyOffer;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.time.RetentionClock;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.chain.PrekeyRegistry.Published;
import io.pqtrust.pki.chain.RecordRules;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.Prekey;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import java.time.Clock;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The ledger's fallback prekeys, and the envelopes that used each. */
@Component
final class FallbackPrekeyStore {
    private final Directory directory;
    private final JdbcClient jdbc;
    private final Clock clock;
    private final RetentionClock retention;

    FallbackPrekeyStore(Directory directory, JdbcClient jdbc, Clock clock, RetentionClock retention) {
        this.directory = directory;
        this.jdbc = jdbc;
        this.clock = clock;
        this.retention = retention;
    }

    Optional<Published> find(PrekeyId id) {
        return jdbc.sql("SELECT holder, ciphertext_bytes, expires_at, available FROM fallback_prekeys WHERE id = ?")
                .param(id.bytes().toByteArray())
                .query((row, index) -> PrekeyStore.published(row, true))
                .optional();
    }

    void replace(SignedPrekeys batch, byte[] recordId, Person owner) {
        withdraw(batch.holder());
        Prekey prekey = batch.prekeys().getFirst();
        jdbc.sql(
                        "INSERT INTO fallback_prekeys (id, holder, owner, batch, ciphertext_bytes, expires_at) VALUES (?, ?, ?, ?, ?, ?)")
                .params(
                        prekey.id().bytes().toByteArray(),
                        batch.holder().toString(),
                        owner.toString(),
                        recordId,
                        prekey.key().algorithm().outputBytes(),
                        Sql.time(batch.expiresAt()))
                .update();
    }

    void withdraw(CertificateRef holder) {
        jdbc.sql("UPDATE fallback_prekeys SET available = false WHERE holder = ? AND available")
                .param(holder.toString())
                .update();
    }

    void clear() {
        jdbc.sql("DELETE FROM fallback_uses").update();
        jdbc.sql("DELETE FROM fallback_prekeys").update();
    }

    void use(PrekeyId id, EnvelopeId envelope) {
        jdbc.sql("INSERT INTO fallback_uses (prekey, envelope) VALUES (?, ?) ON CONFLICT DO NOTHING")
                .params(id.bytes().toByteArray(), envelope.toString())
                .update();
    }

    Optional<PrekeyOffer> offer(CertificateRef holder) {
        return jdbc.sql("""
                        SELECT id, signed FROM fallback_prekeys JOIN prekey_batches ON record_id = batch
                        WHERE holder = ? AND available AND expires_at >= ?""")
                .params(holder.toString(), Sql.time(clock.instant().plus(SignedPrekeys.LIFETIME_NEEDED)))
                .query((row, index) -> PrekeyOffer.newBuilder()
                        .setId(ByteString.copyFrom(row.getBytes("id")))
                        .setBatch(Records.stored(Signed.parser(), row.getBytes("signed")))
                        .build())
                .optional();
    }

    Optional<FallbackPrekey> onOffer(CertificateRef holder, Person owner, CallContext call) {
        return offer(holder).flatMap(offer -> describe(new PrekeyId(offer.getId()), owner.toString(), call));
    }

    /**
     * The ledger's records are applied in order. So once the record that retires a prekey is here, so is every envelope
     * that used it, and counting those afterwards misses none.
     */
    Optional<FallbackPrekey> describe(PrekeyId id, String owner, CallContext call) {
        return find(id).flatMap(prekey -> {
            boolean retired = !prekey.available() || isRevoked(prekey.holder(), call);
            return jdbc.sql("""
                            SELECT EXISTS (SELECT FROM fallback_uses WHERE prekey = :id) AS used,
                                   (SELECT count(*) FROM fallback_uses JOIN inboxes USING (envelope) JOIN envelopes ON envelopes.id = envelope
                                    WHERE prekey = :id AND recipient = :owner AND confirmation_id IS NULL AND envelopes.expires_at > :now) AS waiting
                            FROM fallback_prekeys WHERE id = :id AND owner = :owner""")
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
                    .optional();
        });
    }

    /**
     * Counts only anchored revocations, since envelopes can still be anchored after this service has seen a revocation
     * on Kafka.
     */
    private boolean isRevoked(CertificateRef holder, CallContext call) {
        RecordRules rules = directory.anchored(call);
        return Problems.refusal(() -> Chain.verify(
                                holder, rules.registry(), rules.consortium().trust())
                        .requireGood(rules.registry(), clock.instant()))
                .filter(problem -> problem.code() == ProblemCode.CERTIFICATE_REVOKED)
                .isPresent();
    }
}
