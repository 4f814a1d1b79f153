package io.pqtrust.ca.enrollment;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.Enrollment;
import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.kit.Sql;
import io.pqtrust.pki.x509.CertificateRequest;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Decapsulation challenges. A signed statement alone would let a user claim another's KEM key. */
@Component
final class KemChallenges {
    private static final Duration LIFETIME = Duration.ofMinutes(5);

    private final JdbcClient jdbc;
    private final Clock clock;

    KemChallenges(JdbcClient jdbc, Clock clock) {
        this.jdbc = jdbc;
        this.clock = clock;
    }

    /** Keeps only a hash of the right answer, so the database cannot give it away. */
    Enrollment pose(CertificateRequest request) {
        String id = HexFormat.of().formatHex(Randomness.bytes(16));
        Encapsulation challenge = request.publicKey().encapsulate();
        Instant expiry = clock.instant().plus(LIFETIME).truncatedTo(ChronoUnit.SECONDS);
        jdbc.sql("INSERT INTO kem_challenges (id, request, answer_hash, expires_at) VALUES (?, ?, ?, ?)")
                .params(
                        id,
                        request.der(),
                        Sha256.of(request.challengeAnswer(challenge.secret(), challenge.ciphertext())),
                        Sql.time(expiry))
                .update();
        return Enrollment.newBuilder()
                .setId(id)
                .setCiphertext(ByteString.copyFrom(challenge.ciphertext()))
                .setExpiresAt(Timestamps.of(expiry))
                .build();
    }

    /** Spends the challenge, and returns the request that it was posed for. */
    CertificateRequest redeem(String id, ByteString answer) {
        return jdbc.sql("DELETE FROM kem_challenges WHERE id = ? AND expires_at > ? RETURNING request, answer_hash")
                .params(id, Sql.time(clock.instant()))
                .query((row, index) -> {
                    if (!MessageDigest.isEqual(row.getBytes("answer_hash"), Sha256.of(answer.toByteArray()))) {
                        throw new ProblemException(
                                ProblemCode.CHALLENGE_FAILED,
                                "the answer is wrong, so it does not show that you hold the KEM key");
                    }
                    return CertificateRequest.decode(row.getBytes("request"));
                })
                .optional()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_CHALLENGE,
                        "this challenge is unknown, answered or expired; send the request again"));
    }

    @Scheduled(initialDelayString = "1m", fixedDelayString = "1m")
    void forgetExpired() {
        jdbc.sql("DELETE FROM kem_challenges WHERE expires_at <= ?")
                .param(Sql.time(clock.instant()))
                .update();
    }
}
