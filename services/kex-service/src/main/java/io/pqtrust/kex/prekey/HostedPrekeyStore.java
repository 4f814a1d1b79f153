package io.pqtrust.kex.prekey;

import com.google.protobuf.ByteString;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.sealing.Sealer;
import io.pqtrust.kit.time.RetentionClock;
import io.pqtrust.pki.chain.Device;
import io.pqtrust.pki.envelope.KemKeyWrap;
import io.pqtrust.pki.envelope.PrekeyId;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** The private halves of hosted users' fallback prekeys. Opening one takes the master key and the deposited KEM key. */
@Component
public final class HostedPrekeyStore {
    /**
     * Decapsulation acknowledges the envelope before the client has the response, so a client that lost the response
     * has this long to retry.
     */
    private static final Duration REPEATABLE_FOR = Duration.ofDays(1);

    private final FallbackPrekeyStore fallbacks;
    private final Sealer sealer;
    private final JdbcClient jdbc;
    private final RetentionClock retention;

    HostedPrekeyStore(FallbackPrekeyStore fallbacks, Sealer sealer, JdbcClient jdbc, RetentionClock retention) {
        this.fallbacks = fallbacks;
        this.sealer = sealer;
        this.jdbc = jdbc;
        this.retention = retention;
    }

    /** Gives the private half, to open an envelope with. */
    public Optional<PrivateKey> open(PrekeyId id, PrivateKey kemKey) {
        jdbc.sql("UPDATE hosted_prekeys SET opened_at = ? WHERE id = ?")
                .params(Sql.time(retention.latest()), id.bytes().toByteArray())
                .update();
        return wrapped(id)
                .flatMap(KemKeyWrap.ofHostedPrekey(kemKey, id)::unwrap)
                .map(PrivateKey::decode);
    }

    void add(PrekeyId id, PrivateKey prekey, PrivateKey kemKey, Device owner, Instant expiresAt, CallContext call) {
        ByteString wrapped = KemKeyWrap.ofHostedPrekey(kemKey, id).wrap(prekey.encoded());
        jdbc.sql("INSERT INTO hosted_prekeys (id, owner, sealed, expires_at) VALUES (?, ?, ?, ?)")
                .params(
                        id.bytes().toByteArray(),
                        owner.toString(),
                        sealer.seal(context(id), Secret.of(wrapped.toByteArray()), call),
                        Sql.time(expiresAt))
                .update();
    }

    /** The private key, wrapped so that only the holder of the KEM key can unwrap it. */
    Optional<ByteString> wrapped(PrekeyId id) {
        return jdbc.sql("SELECT sealed FROM hosted_prekeys WHERE id = ?")
                .param(id.bytes().toByteArray())
                .query((row, index) -> ByteString.copyFrom(
                        sealer.open(context(id), row.getBytes("sealed")).reveal()))
                .optional();
    }

    /** Deleting needs no key, so it does not wait for the user's next login. */
    @Scheduled(initialDelayString = "1m", fixedDelayString = "1h")
    void deleteFinished() {
        jdbc.sql("DELETE FROM hosted_prekeys WHERE expires_at < ?")
                .param(Sql.time(retention.earliest()))
                .update();
        jdbc.sql("SELECT DISTINCT owner FROM hosted_prekeys WHERE id IN (SELECT prekey FROM fallback_uses)")
                .query((row, index) -> row.getString("owner"))
                .list()
                .forEach(owner -> deleteFinished(owner, CallContext.internal()));
    }

    void deleteFinished(String owner, CallContext call) {
        var ids = jdbc.sql("SELECT id FROM hosted_prekeys WHERE owner = ?")
                .param(owner)
                .query((row, index) -> new PrekeyId(ByteString.copyFrom(row.getBytes("id"))))
                .list();
        for (PrekeyId id : ids) {
            if (fallbacks
                    .describe(id, owner, call)
                    .filter(prekey -> prekey.getRetired() && prekey.getWaiting() == 0)
                    .isPresent()) {
                jdbc.sql("DELETE FROM hosted_prekeys WHERE id = ? AND (opened_at IS NULL OR opened_at < ?)")
                        .params(
                                id.bytes().toByteArray(),
                                Sql.time(retention.earliest().minus(REPEATABLE_FOR)))
                        .update();
            }
        }
    }

    private static String context(PrekeyId id) {
        return "hosted prekey " + id;
    }
}
