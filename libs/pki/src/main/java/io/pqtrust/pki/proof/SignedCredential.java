package io.pqtrust.pki.proof;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.confidential.v1.CredentialGrant;
import io.pqtrust.api.confidential.v1.RangeCredential;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Signer;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.x509.Certificate;
import java.time.Instant;

/** An issuer's commitment to a holder's number. It is unverified until {@link #requireSignedBy} returns. */
public final class SignedCredential {
    private static final int ID_BYTES = 16;

    private final Signed signed;
    private final RangeCredential content;
    private final CertificateRef issuer;
    private final Instant expiresAt;

    private SignedCredential(Signed signed) {
        this.signed = Records.bare(signed);
        content = Purpose.CREDENTIAL.peek(signed, RangeCredential.parser());
        issuer = CertificateRef.of(content.getIssuer());
        expiresAt = Timestamps.toInstant(content.getExpiresAt());
        Records.require(content.getId().size() == ID_BYTES, "a credential's id has " + ID_BYTES + " bytes");
        if (!content.getAttribute().matches("[a-z0-9][a-z0-9._-]{0,63}")) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "an attribute has up to 64 lower-case letters, digits and . _ -, such as balance-eur");
        }
    }

    public static SignedCredential of(Signed signed) {
        return new SignedCredential(signed);
    }

    /** Completes the terms with an id and a root, and signs them. The result is for the holder alone. */
    public static CredentialGrant grant(
            String consortium, RangeCredential.Builder terms, long value, Signer issuerKey) {
        Secret seed = Secret.random();
        terms.setId(ByteString.copyFrom(Randomness.bytes(ID_BYTES)));
        terms.setRoot(new RangeSecrets(terms.getId(), value, seed).root());
        return CredentialGrant.newBuilder()
                .setCredential(of(Purpose.CREDENTIAL.sign(consortium, terms.build(), issuerKey)).signed)
                .setValue(value)
                .setSeed(ByteString.copyFrom(seed.reveal()))
                .build();
    }

    /** The grant's secrets, if they are the ones that the issuer committed to. */
    public RangeSecrets secretsIn(CredentialGrant grant) {
        Records.require(
                grant.getSeed().size() == Secret.KEY_BYTES, "a credential's seed has " + Secret.KEY_BYTES + " bytes");
        var secrets = new RangeSecrets(
                content.getId(), grant.getValue(), Secret.of(grant.getSeed().toByteArray()));
        Records.require(
                secrets.root().equals(content.getRoot()), "the credential's number is not the one that was signed");
        return secrets;
    }

    public void requireSignedBy(Certificate identity, String consortium) {
        Purpose.CREDENTIAL.verify(consortium, signed, identity);
    }

    public boolean isFor(Certificate holder) {
        return content.getHolderKeyHash()
                .equals(ByteString.copyFrom(holder.publicKey().hash()));
    }

    public void requireFor(Certificate holder, String channel) {
        if (!isFor(holder)) {
            throw new ProblemException(
                    ProblemCode.NOT_A_PARTY, "the credential was granted to another key than that of " + holder);
        }
        if (!content.getChannel().equals(channel)) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "the credential is for the channel " + content.getChannel() + ", not " + channel);
        }
    }

    public void requireUnexpired(Instant now) {
        if (!now.isBefore(expiresAt)) {
            throw new ProblemException(
                    ProblemCode.CREDENTIAL_EXPIRED,
                    "the credential expired at " + expiresAt + "; ask its issuer for another");
        }
    }

    public void requireProof(long atLeast, ByteString proof) {
        RangeSecrets.requireNatural(atLeast);
        if (!new HashWires(content.getId()).verifies(content.getRoot(), atLeast, proof)) {
            throw new ProblemException(
                    ProblemCode.BAD_PROOF, "the proof does not show that " + attribute() + " is at least " + atLeast);
        }
    }

    /** Names it by all that was signed, so that one issuer cannot spend another's by repeating an id. */
    public String fingerprint() {
        return Sha256.hex(signed.getPayload().toByteArray());
    }

    /** Names what a proof spends: this credential, and any that were granted with it to the holder's other devices. */
    public String grantFingerprint() {
        return content.getGrantId().isEmpty()
                ? fingerprint()
                : Sha256.hex(Transcript.of("credential grant")
                        .add(issuer.toString())
                        .add(content.getGrantId().toByteArray())
                        .bytes());
    }

    public CertificateRef issuer() {
        return issuer;
    }

    public String attribute() {
        return content.getAttribute();
    }

    public String channel() {
        return content.getChannel();
    }

    public Instant expiresAt() {
        return expiresAt;
    }

    public Signed signed() {
        return signed;
    }
}
