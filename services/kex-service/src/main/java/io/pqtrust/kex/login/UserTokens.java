package io.pqtrust.kex.login;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.kex.v1.Introspection;
import io.pqtrust.api.kex.v1.UserToken;
import io.pqtrust.api.v1.Access;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.auth.Authenticator;
import io.pqtrust.kit.auth.BearerToken;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.BulkStatement;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.database.RevisionCache;
import io.pqtrust.kit.database.Revisions;
import io.pqtrust.kit.time.RetentionClock;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.status.Heartbeats;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Users' short-lived tokens. Each use checks the identity again, so a revocation ends them at once. */
@Component
public final class UserTokens implements Authenticator {
    private static final int MAX_AUDIENCE_LENGTH = 255;

    private static final BulkStatement ISSUE = new BulkStatement("""
            INSERT INTO user_tokens (hash, identity, audience, expires_at, challenge)
            SELECT * FROM unnest(?::bytea[], ?::text[], ?::text[], ?::timestamptz[], ?::bytea[])""");

    private record Grant(CertificateRef identity, String audience, Instant expiry) {}

    private final Directory directory;
    private final LoginSettings settings;
    private final JdbcClient jdbc;
    private final GroupCommit commits;
    private final RevisionCache<ByteString, Grant> grants;
    private final Clock clock;
    private final RetentionClock retention;

    UserTokens(
            Directory directory,
            LoginSettings settings,
            JdbcClient jdbc,
            GroupCommit commits,
            Revisions revisions,
            Clock clock,
            RetentionClock retention) {
        this.directory = directory;
        this.settings = settings;
        this.jdbc = jdbc;
        this.commits = commits;
        grants = revisions.cache("user_tokens");
        this.clock = clock;
        this.retention = retention;
    }

    /** The audience that a client stated, or else this service's own. */
    public String audience(String stated) {
        if (stated.length() > MAX_AUDIENCE_LENGTH) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "an audience may have at most " + MAX_AUDIENCE_LENGTH + " characters");
        }
        return stated.isEmpty() ? settings.audience() : stated;
    }

    /** Issues a token. If the challenge with this nonce has given one before, the write fails on a duplicate key. */
    public UserToken issue(CertificateRef identity, String audience, Optional<ByteString> challenge, CallContext call) {
        BearerToken token = BearerToken.random("pqu_");
        Instant expiry = clock.instant().plus(settings.tokenLifetime()).truncatedTo(ChronoUnit.SECONDS);
        commits.add(call, ISSUE, token.hash(), identity.toString(), audience, Sql.time(expiry), challenge.orElse(null));
        return UserToken.newBuilder()
                .setToken(token.reveal())
                .setExpiresAt(Timestamps.of(expiry))
                .build();
    }

    /** Ends a token early, by its hash. */
    public void end(byte[] hash) {
        jdbc.sql("DELETE FROM user_tokens WHERE hash = ?").param(hash).update();
    }

    @Override
    public Optional<Caller> authenticate(BearerToken token, CallContext call) {
        return grant(token, call).map(grant -> holder(grant, call).presenting(token));
    }

    /**
     * Stale revocation data is an error, not an inactive token, so that an application does not log out a valid user.
     */
    Introspection introspect(BearerToken token, String clientId, CallContext call) {
        String audience = audience(clientId);
        return grant(token, call)
                .filter(grant -> audience.equals(grant.audience()))
                .filter(grant -> ended(grant, call).isEmpty())
                .map(grant -> describe(grant, call))
                .orElseGet(Introspection::getDefaultInstance);
    }

    private Introspection describe(Grant grant, CallContext call) {
        Chain identity = directory.validate(grant.identity(), call);
        call.algorithm(identity.certificate().publicKey().algorithm());
        return Introspection.newBuilder()
                .setActive(true)
                .setSub(Person.of(identity).toString())
                .setUsername(identity.certificate().subject().toString())
                .setAud(grant.audience())
                .setIss(settings.audience())
                .setExp(grant.expiry().getEpochSecond())
                .setTokenType("Bearer")
                .setSerial(grant.identity().serial().toString())
                .build();
    }

    /**
     * A token issued while the clock was ahead would outlast its lifetime, so it becomes invalid once the clock is
     * corrected.
     */
    private Optional<Grant> grant(BearerToken token, CallContext call) {
        Instant now = clock.instant();
        Instant latest = now.plus(settings.tokenLifetime()).plus(Heartbeats.MAX_CLOCK_SKEW);
        ByteString hash = ByteString.copyFrom(token.hash());
        Map<ByteString, Grant> remembered = grants.values(call);
        return Optional.ofNullable(remembered.get(hash))
                .or(() -> {
                    Optional<Grant> stored = read(hash);
                    stored.ifPresent(grant -> remembered.put(hash, grant));
                    return stored;
                })
                .filter(grant -> grant.expiry().isAfter(now) && !grant.expiry().isAfter(latest));
    }

    private Optional<Grant> read(ByteString hash) {
        return jdbc.sql("SELECT identity, audience, expires_at FROM user_tokens WHERE hash = ?")
                .param(hash.toByteArray())
                .query((row, index) -> new Grant(
                        CertificateRef.parse(row.getString("identity")),
                        row.getString("audience"),
                        Sql.instant(row, "expires_at")))
                .optional();
    }

    /** Why the holder's identity is no longer good, if it is not. */
    private Optional<ProblemException> ended(Grant grant, CallContext call) {
        Optional<ProblemException> refusal = Problems.refusal(() -> directory.validate(grant.identity(), call));
        if (refusal.isPresent() && refusal.get().problemCode().httpStatus() >= 500) {
            throw refusal.get();
        }
        return refusal;
    }

    private Caller holder(Grant grant, CallContext call) {
        if (!grant.audience().equals(settings.audience())) {
            throw new ProblemException(
                    ProblemCode.INVALID_TOKEN,
                    "the token is for the audience " + grant.audience() + ", and this service is "
                            + settings.audience());
        }
        ended(grant, call).ifPresent(problem -> {
            throw new ProblemException(ProblemCode.INVALID_TOKEN, "the token has ended: " + problem.detail());
        });
        call.signature(directory
                .chain(grant.identity(), call)
                .certificate()
                .publicKey()
                .algorithm());
        return new Caller(Access.ACCESS_USER, grant.identity().toString());
    }

    /** A token outlasts its challenge, since it is what shows that the challenge has been answered. */
    @Scheduled(initialDelayString = "1m", fixedDelayString = "1m")
    void forgetExpired() {
        jdbc.sql("DELETE FROM user_tokens WHERE expires_at <= ?")
                .param(Sql.time(retention.earliest().minus(Challenges.longestLeft())))
                .update();
    }
}
