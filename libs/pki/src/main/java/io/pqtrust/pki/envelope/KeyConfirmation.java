package io.pqtrust.pki.envelope;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.Confirmation;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Signer;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A recipient's proof that it holds an envelope's key. It is signed too, since every member of a group could make the tag. */
public final class KeyConfirmation {
    private final Signed signed;
    private final Confirmation content;
    private final EnvelopeId envelope;
    private final CertificateRef signer;
    private final Instant time;

    private KeyConfirmation(Signed signed) {
        this.signed = Records.bare(signed);
        content = Purpose.CONFIRMATION.peek(signed, Confirmation.parser());
        envelope = new EnvelopeId(content.getEnvelopeId());
        signer = CertificateRef.of(content.getSigner());
        time = Timestamps.toInstant(content.getTime());
        Records.require(content.getTag().size() == Sha256.BYTES, "a confirmation's tag has " + Sha256.BYTES + " bytes");
    }

    public static KeyConfirmation of(Signed signed) {
        return new KeyConfirmation(signed);
    }

    public static KeyConfirmation sign(
            String consortium,
            EnvelopeId envelope,
            Secret key,
            Registration identity,
            Signer identityKey,
            Instant now) {
        Confirmation content = Confirmation.newBuilder()
                .setEnvelopeId(envelope.bytes())
                .setSigner(identity.ref().toId())
                .setTime(Timestamps.of(now.truncatedTo(ChronoUnit.SECONDS)))
                .setTag(ByteString.copyFrom(tag(envelope, key, identity.certificate())))
                .build();
        return of(Purpose.CONFIRMATION.sign(consortium, content, identityKey));
    }

    /** Whether the tag shows that the holder of this identity certificate has the key. The signature is a separate check. */
    public boolean proves(Secret key, Certificate identity) {
        return MessageDigest.isEqual(
                tag(envelope, key, identity), content.getTag().toByteArray());
    }

    public void requireSignedBy(Certificate identity, String consortium) {
        Purpose.CONFIRMATION.verify(consortium, signed, identity);
    }

    private static byte[] tag(EnvelopeId envelope, Secret key, Certificate identity) {
        return key.derive(Transcript.of("key confirmation").add(envelope.bytes().toByteArray()))
                .mac(identity.hash());
    }

    public EnvelopeId envelope() {
        return envelope;
    }

    public CertificateRef signer() {
        return signer;
    }

    public Instant time() {
        return time;
    }

    public Signed signed() {
        return signed;
    }

    public LedgerRecord toRecord() {
        return LedgerRecord.newBuilder().setConfirmation(signed).build();
    }
}
