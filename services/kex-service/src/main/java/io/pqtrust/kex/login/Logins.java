package io.pqtrust.kex.login;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.kex.v1.Login;
import io.pqtrust.api.kex.v1.UserToken;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.time.RetentionClock;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.LoginProof;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.x509.Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Login by challenge and response. */
@Component
final class Logins {
    private static final Duration CHALLENGE_LIFETIME = Duration.ofMinutes(2);

    private record IssuedChallenge(CertificateRef identity, Login challenge) {}

    private final Directory directory;
    private final UserTokens tokens;
    private final LoginUrls urls;
    private final JdbcClient jdbc;
    private final Clock clock;
    private final RetentionClock retention;

    Logins(
            Directory directory,
            UserTokens tokens,
            LoginUrls urls,
            JdbcClient jdbc,
            Clock clock,
            RetentionClock retention) {
        this.directory = directory;
        this.tokens = tokens;
        this.urls = urls;
        this.jdbc = jdbc;
        this.clock = clock;
        this.retention = retention;
    }

    Login challenge(CertificateRef identity, String audience, String dialled, CallContext call) {
        String stated = tokens.audience(audience);
        String service = urls.require(dialled);
        directory.validate(identity, call).requireIdentity();
        Instant expiry = clock.instant().plus(CHALLENGE_LIFETIME).truncatedTo(ChronoUnit.SECONDS);
        Login challenge = Login.newBuilder()
                .setId(HexFormat.of().formatHex(Randomness.bytes(16)))
                .setNonce(ByteString.copyFrom(Randomness.bytes(32)))
                .setConsortium(directory.consortium(call).id())
                .setAudience(stated)
                .setService(service)
                .setExpiresAt(Timestamps.of(expiry))
                .build();
        jdbc.sql("INSERT INTO login_challenges (id, identity, challenge, expires_at) VALUES (?, ?, ?, ?)")
                .params(challenge.getId(), identity.toString(), challenge.toByteArray(), Sql.time(expiry))
                .update();
        return challenge;
    }

    /**
     * The challenge is consumed last, so a wrong answer does not use it up, and two right answers yield only one token.
     */
    UserToken answer(String id, ByteString signature, CallContext call) {
        IssuedChallenge posed = jdbc.sql(
                        "SELECT identity, challenge FROM login_challenges WHERE id = ? AND expires_at > ?")
                .params(id, Sql.time(clock.instant()))
                .query((row, index) -> new IssuedChallenge(
                        CertificateRef.parse(row.getString("identity")),
                        Records.stored(Login.parser(), row.getBytes("challenge"))))
                .optional()
                .orElseThrow(Logins::unknownChallenge);
        Certificate identity = directory.validate(posed.identity(), call).certificate();
        call.algorithm(identity.publicKey().algorithm());
        if (!identity.publicKey().verifies(LoginProof.message(posed.challenge(), identity), signature.toByteArray())) {
            throw new ProblemException(
                    ProblemCode.CHALLENGE_FAILED,
                    "the signature does not verify under " + identity
                            + "; it must name this service, as those of pqtrust 0.1.0 do not");
        }
        if (jdbc.sql("DELETE FROM login_challenges WHERE id = ?").param(id).update() == 0) {
            throw unknownChallenge();
        }
        call.authenticated();
        return tokens.issue(posed.identity(), posed.challenge().getAudience());
    }

    private static ProblemException unknownChallenge() {
        return new ProblemException(
                ProblemCode.UNKNOWN_CHALLENGE, "this challenge is unknown, answered or expired; start the login again");
    }

    @Scheduled(initialDelayString = "1m", fixedDelayString = "1m")
    void forgetExpired() {
        jdbc.sql("DELETE FROM login_challenges WHERE expires_at <= ?")
                .param(Sql.time(retention.earliest()))
                .update();
    }
}
