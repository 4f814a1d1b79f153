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
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.DatabaseLock;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.time.RetentionClock;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Serial;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Decapsulation challenges. A signed statement alone would let a user claim another's KEM key. */
@Component
public final class KemChallenges {
    private static final Duration LIFETIME = Duration.ofMinutes(5);

    /** The serial is the one that a delegated identity was told to use. */
    record Answered(CertificateRequest request, Optional<Serial> serial) {}

    private record Challenge(ByteString request, ByteString answerHash, Optional<Serial> serial) {}

    private final JdbcClient jdbc;
    private final Clock clock;
    private final RetentionClock retention;
    private final GroupCommit commits;

    KemChallenges(JdbcClient jdbc, Clock clock, RetentionClock retention, GroupCommit commits) {
        this.jdbc = jdbc;
        this.clock = clock;
        this.retention = retention;
        this.commits = commits;
    }

    /** Keeps only a hash of the right answer, so the database cannot give it away. */
    Enrollment pose(CertificateRequest request, Optional<Serial> serial, CallContext call) {
        String id = HexFormat.of().formatHex(Randomness.bytes(16));

        Encapsulation challenge = request.publicKey().encapsulate();
        Instant expiry = clock.instant().plus(LIFETIME).truncatedTo(ChronoUnit.SECONDS);
        commits.add(
                call,
                "INSERT INTO kem_challenges (id, request, answer_hash, expires_at, serial) VALUES (?, ?, ?, ?, ?)",
                id,
                request.der(),
                Sha256.of(request.challengeAnswer(challenge.secret(), challenge.ciphertext())),
                Sql.time(expiry),
                serial.map(Serial::toString).orElse(null));
        var posed = Enrollment.newBuilder();
        serial.ifPresent(chosen -> posed.setSerial(chosen.toString()));
        return posed.setId(id)
                .setCiphertext(ByteString.copyFrom(challenge.ciphertext()))
                .setExpiresAt(Timestamps.of(expiry))
                .build();
    }

    /** Spends the challenge, and returns the request that it was posed for. The caller commits only if it is still unanswered. */
    Answered redeem(String id, ByteString answer, CallContext call) {
        Challenge challenge = commits.guard(
                        DatabaseLock.onRow("SELECT FROM kem_challenges WHERE id = ?", id), () -> find(id), call)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_CHALLENGE,
                        "this challenge is unknown, answered or expired; send the request again"));
        if (!MessageDigest.isEqual(challenge.answerHash().toByteArray(), Sha256.of(answer.toByteArray()))) {
            throw new ProblemException(
                    ProblemCode.CHALLENGE_FAILED, "the answer is wrong, so it does not show that you hold the KEM key");
        }
        commits.add(call, "DELETE FROM kem_challenges WHERE id = ?", id);
        return new Answered(CertificateRequest.decode(challenge.request().toByteArray()), challenge.serial());
    }

    /** For a restored database, in which any challenge may have been answered since. */
    public void forgetAll() {
        jdbc.sql("DELETE FROM kem_challenges").update();
    }

    @Scheduled(initialDelayString = "1m", fixedDelayString = "1m")
    void forgetExpired() {
        jdbc.sql("DELETE FROM kem_challenges WHERE expires_at <= ?")
                .param(Sql.time(retention.earliest()))
                .update();
    }

    private Optional<Challenge> find(String id) {
        return jdbc.sql("SELECT request, answer_hash, serial FROM kem_challenges WHERE id = ? AND expires_at > ?")
                .params(id, Sql.time(clock.instant()))
                .query((row, index) -> new Challenge(
                        ByteString.copyFrom(row.getBytes("request")),
                        ByteString.copyFrom(row.getBytes("answer_hash")),
                        Optional.ofNullable(row.getString("serial")).map(Serial::parse)))
                .optional();
    }
}
