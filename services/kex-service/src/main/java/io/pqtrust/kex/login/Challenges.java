package io.pqtrust.kex.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.kex.v1.Login;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.sealing.Sealer;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.status.Heartbeats;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * Login challenges, which are not stored. An id holds its whole challenge, and a MAC of that under the database's data
 * key, so any replica can read it and nobody else can make one. The MAC is also the nonce.
 */
@Component
final class Challenges {
    static final Duration LIFETIME = Duration.ofMinutes(2);

    private static final String LABEL = "login challenge\n";
    private static final int FIELDS = 5;

    record Challenge(CertificateRef identity, Login login) {}

    private final Directory directory;
    private final Sealer sealer;
    private final Clock clock;

    Challenges(Directory directory, Sealer sealer, Clock clock) {
        this.directory = directory;
        this.sealer = sealer;
        this.clock = clock;
    }

    Login create(CertificateRef identity, String audience, String service, CallContext call) {
        Instant expiry = clock.instant().plus(LIFETIME).truncatedTo(ChronoUnit.SECONDS);
        // The audience comes last, since it alone may hold a line end.
        String content = String.join(
                "\n",
                HexFormat.of().formatHex(Randomness.bytes(16)),
                Long.toString(expiry.getEpochSecond()),
                identity.toString(),
                service,
                audience);
        return describe(content, sealer.fingerprint((LABEL + content).getBytes(UTF_8), call), call)
                .login();
    }

    /** Empty unless this service made the challenge, and it has not expired. It may have been answered. */
    Optional<Challenge> read(String id, CallContext call) {
        byte[] bytes;
        try {
            bytes = Base64.getUrlDecoder().decode(id);
        } catch (IllegalArgumentException notAnId) {
            return Optional.empty();
        }
        if (bytes.length <= Sha256.BYTES) {
            return Optional.empty();
        }
        byte[] mac = Arrays.copyOf(bytes, Sha256.BYTES);
        String content = new String(bytes, mac.length, bytes.length - mac.length, UTF_8);
        byte[] input = (LABEL + content).getBytes(UTF_8);
        // The second check reads the earlier data keys, for a challenge from before a rotation.
        if (!MessageDigest.isEqual(mac, sealer.fingerprint(input, call)) && !sealer.isFingerprint(mac, input)) {
            return Optional.empty();
        }
        Instant now = clock.instant();
        return Optional.of(describe(content, mac, call)).filter(challenge -> {
            Instant expiry = Timestamps.toInstant(challenge.login().getExpiresAt());
            return expiry.isAfter(now) && !expiry.isAfter(now.plus(longestLeft()));
        });
    }

    /** How long a challenge that is accepted now can stay valid, since another replica's clock may be ahead. */
    static Duration longestLeft() {
        return LIFETIME.plus(Heartbeats.MAX_CLOCK_SKEW);
    }

    private Challenge describe(String content, byte[] mac, CallContext call) {
        String[] fields = content.split("\n", FIELDS);
        ByteString nonce = ByteString.copyFrom(mac);
        byte[] id = nonce.concat(ByteString.copyFromUtf8(content)).toByteArray();
        return new Challenge(
                CertificateRef.parse(fields[2]),
                Login.newBuilder()
                        .setId(Base64.getUrlEncoder().withoutPadding().encodeToString(id))
                        .setNonce(nonce)
                        .setConsortium(directory.consortium(call).id())
                        .setExpiresAt(Timestamps.of(Instant.ofEpochSecond(Long.parseLong(fields[1]))))
                        .setService(fields[3])
                        .setAudience(fields[4])
                        .build());
    }
}
