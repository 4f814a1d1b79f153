package io.pqtrust.kex.hosted;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.kex.v1.Deposit;
import io.pqtrust.api.kex.v1.UserToken;
import io.pqtrust.crypto.Secret;
import io.pqtrust.kex.directory.UserResolver;
import io.pqtrust.kex.login.UserTokens;
import io.pqtrust.kex.prekey.HostedUsers;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.auth.BearerToken;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.sealing.PasswordSealer;
import io.pqtrust.kit.sealing.TokenSealer;
import io.pqtrust.kit.time.RetentionClock;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.NameQuery;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Stores hosted private keys, encrypted. Decrypting them takes the master key, and either the password or a token
 * issued for it. A deposit is stored under one identity certificate, and also serves the user's other certificates for
 * the same key, as after a renewal.
 */
@Component
final class DepositStore implements HostedUsers {
    /** The keys that a password opened, and the identity to log in as. */
    record Opened(CertificateRef identity, UUID deposit, Secret keys) {}

    private record Stored(UUID id, ByteString sealed) {}

    private final UserResolver users;
    private final PasswordSealer passwords;
    private final TokenSealer unlocked;
    private final UserTokens tokens;
    private final JdbcClient jdbc;
    private final TransactionTemplate transactions;
    private final RetentionClock retention;

    DepositStore(
            UserResolver users,
            PasswordSealer passwords,
            TokenSealer unlocked,
            UserTokens tokens,
            JdbcClient jdbc,
            TransactionTemplate transactions,
            RetentionClock retention) {
        this.users = users;
        this.passwords = passwords;
        this.unlocked = unlocked;
        this.tokens = tokens;
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.retention = retention;
    }

    Deposit put(Registration identity, UserKeys keys, String password, CallContext call) {
        UUID id = UUID.randomUUID();
        byte[] sealed = passwords.seal(context(id), password, keys.encoded(), call);
        Instant expiry = identity.certificate().notAfter();
        transactions.executeWithoutResult(transaction -> {
            removeAll(identity.ref(), call);
            jdbc.sql("INSERT INTO deposits (id, identity, sealed, expires_at) VALUES (?, ?, ?, ?)")
                    .params(id, identity.ref().toString(), sealed, Sql.time(expiry))
                    .update();
        });
        return describe(identity.ref(), expiry);
    }

    @Override
    public boolean hosts(CertificateRef identity) {
        return find(identity).isPresent();
    }

    /** The newest certificates with such a subject that have a deposit. */
    List<CertificateRef> named(NameQuery name, int limit) {
        return jdbc.sql("""
                        SELECT identity FROM deposits JOIN identities ON ref = identity
                        WHERE terms @> ?::text[] ORDER BY position DESC LIMIT ?""")
                .param(name.terms().toArray(String[]::new))
                .param(limit)
                .query((row, index) -> CertificateRef.parse(row.getString("identity")))
                .list();
    }

    Opened open(CertificateRef identity, String password, CallContext call) {
        Stored deposit = serving(identity, call).orElseThrow(() -> none(identity));
        return new Opened(
                identity,
                deposit.id(),
                passwords.open(context(deposit.id()), password, deposit.sealed().toByteArray(), call));
    }

    UserToken login(Opened opened, String statedAudience, CallContext call) {
        String audience = tokens.audience(statedAudience);
        CertificateRef identity = opened.identity();
        return requireNonNull(transactions.execute(transaction -> {
            lock(identity, call);
            if (serving(identity, call)
                    .filter(still -> still.id().equals(opened.deposit()))
                    .isEmpty()) {
                throw none(identity);
            }
            UserToken token = tokens.issue(identity, audience, Optional.empty(), call);
            jdbc.sql("INSERT INTO deposit_tokens (hash, deposit, sealed) VALUES (?, ?, ?)")
                    .params(new BearerToken(token.getToken()).hash(), opened.deposit())
                    // An application that receives a token must not be able to decrypt the keys with it.
                    .param(
                            audience.equals(tokens.audience(""))
                                    ? unlocked.seal(context(opened.deposit()), token.getToken(), opened.keys(), call)
                                    : null)
                    .update();
            return token;
        }));
    }

    UserKeys unlock(BearerToken token) {
        return jdbc.sql("SELECT deposit, sealed FROM deposit_tokens WHERE hash = ? AND sealed IS NOT NULL")
                .param(token.hash())
                .query((row, index) -> unlocked.open(
                        context(row.getObject("deposit", UUID.class)), token.reveal(), row.getBytes("sealed")))
                .optional()
                .map(UserKeys::decode)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.PASSWORD_NEEDED,
                        "this token unlocks no hosted keys; log in by password, at /v1/keys/login"));
    }

    Deposit withdraw(CertificateRef identity, CallContext call) {
        return describe(identity, removeAll(identity, call).orElseThrow(() -> none(identity)));
    }

    /** Copies a deposit to a renewal of its certificate, unless the renewal has one. Returns whether it did. */
    boolean copyToRenewal(CertificateRef from, Registration renewal, CallContext call) {
        return requireNonNull(transactions.execute(transaction -> {
            lock(from, call);
            return !hosts(renewal.ref())
                    && serving(from, call)
                            .map(deposit -> jdbc.sql(
                                            "UPDATE deposits SET identity = ?, expires_at = greatest(expires_at, ?) WHERE id = ?")
                                    .params(
                                            renewal.ref().toString(),
                                            Sql.time(renewal.certificate().notAfter()),
                                            deposit.id())
                                    .update())
                            .isPresent();
        }));
    }

    /** A deposit lasts as long as any certificate for its key. */
    @Scheduled(initialDelayString = "1m", fixedDelayString = "1h")
    void forgetExpired() {
        OffsetDateTime now = Sql.time(retention.earliest());
        List<CertificateRef> expired = jdbc.sql("SELECT identity FROM deposits WHERE expires_at < ?")
                .param(now)
                .query((row, index) -> CertificateRef.parse(row.getString("identity")))
                .list();
        for (CertificateRef identity : expired) {
            users.withKeyOf(identity, CallContext.internal()).stream()
                    .filter(other -> !other.ref().equals(identity))
                    .map(other -> other.certificate().notAfter())
                    .max(Comparator.naturalOrder())
                    .ifPresent(last -> jdbc.sql("UPDATE deposits SET expires_at = ? WHERE identity = ?")
                            .params(Sql.time(last), identity.toString())
                            .update());
            jdbc.sql("DELETE FROM deposits WHERE identity = ? AND expires_at < ?")
                    .params(identity.toString(), now)
                    .update();
        }
    }

    /** The certificate's own deposit, or else the newest for its key. */
    private Optional<Stored> serving(CertificateRef identity, CallContext call) {
        return find(identity)
                .or(() -> users.withKeyOf(identity, call).stream()
                        .flatMap(other -> find(other.ref()).stream())
                        .findFirst());
    }

    /** Removes each deposit of this certificate's key. Returns when the last would have expired, if there was one. */
    private Optional<Instant> removeAll(CertificateRef identity, CallContext call) {
        lock(identity, call);
        return users.withKeyOf(identity, call).stream()
                .flatMap(other -> remove(other.ref()).stream())
                .max(Comparator.naturalOrder());
    }

    private Optional<Instant> remove(CertificateRef identity) {
        jdbc.sql("SELECT hash FROM deposit_tokens JOIN deposits ON id = deposit WHERE identity = ?")
                .param(identity.toString())
                .query((row, index) -> row.getBytes("hash"))
                .list()
                .forEach(tokens::end);
        return jdbc.sql("DELETE FROM deposits WHERE identity = ? RETURNING expires_at")
                .param(identity.toString())
                .query((row, index) -> Sql.instant(row, "expires_at"))
                .optional();
    }

    /**
     * Prevents a login that began with an old password from outliving that deposit. The lock is named after the key's
     * first certificate.
     */
    private void lock(CertificateRef identity, CallContext call) {
        Sql.lock(jdbc, "deposit " + users.withKeyOf(identity, call).getLast().ref());
    }

    private Optional<Stored> find(CertificateRef identity) {
        return jdbc.sql("SELECT id, sealed FROM deposits WHERE identity = ?")
                .param(identity.toString())
                .query((row, index) ->
                        new Stored(row.getObject("id", UUID.class), ByteString.copyFrom(row.getBytes("sealed"))))
                .optional();
    }

    private static String context(UUID deposit) {
        return "deposit " + deposit;
    }

    private static Deposit describe(CertificateRef identity, Instant expiry) {
        return Deposit.newBuilder()
                .setSerial(identity.serial().toString())
                .setExpiresAt(Timestamps.of(expiry))
                .build();
    }

    private static ProblemException none(CertificateRef identity) {
        return new ProblemException(
                ProblemCode.UNKNOWN_KEY, "no keys are hosted here for certificate " + identity.serial());
    }
}
