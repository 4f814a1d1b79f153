package io.pqtrust.ca.device;

import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.record.DeviceProof;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Authenticates a device by its signature on the request. */
@Component
final class DeviceSignatures {
    private final CertificateStore store;
    private final ConsortiumId consortium;
    private final Clock clock;

    DeviceSignatures(CertificateStore store, ConsortiumId consortium, Clock clock) {
        this.store = store;
        this.consortium = consortium;
        this.clock = clock;
    }

    /** Returns the identity certificate whose key has just signed the message, whatever its status. */
    StoredCertificate signer(
            String serial,
            Timestamp time,
            ByteString signature,
            Function<DeviceProof, byte[]> message,
            CallContext call) {
        StoredCertificate signer = store.get(Serial.parse(serial), call);
        Certificate certificate = signer.certificate();
        if (!certificate.isIdentity()) {
            throw new ProblemException(
                    ProblemCode.WRONG_KEY_USAGE, certificate + " is not a user's identity, so it has no devices");
        }
        Instant signed = Timestamps.toInstant(time);
        if (!certificate
                .publicKey()
                .verifies(
                        message.apply(new DeviceProof(consortium.value(), certificate, signed)),
                        signature.toByteArray())) {
            throw new ProblemException(
                    ProblemCode.CHALLENGE_FAILED, "the signature does not verify under the key of " + certificate);
        }
        Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
        if (Duration.between(signed, now).abs().compareTo(Heartbeats.MAX_CLOCK_SKEW) > 0) {
            throw new ProblemException(
                    ProblemCode.CHALLENGE_FAILED,
                    "the request is dated " + signed + ", and the CA's time is " + now + "; check this device's clock");
        }
        call.authenticatedAs("holder of " + signer.serial());
        return signer;
    }
}
