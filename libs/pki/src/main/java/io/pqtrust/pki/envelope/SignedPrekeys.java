package io.pqtrust.pki.envelope;

import static io.pqtrust.pki.record.Records.require;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.PrekeyBatch;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Signer;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;

/** A well-formed batch of prekeys with its signature, which {@link #requireSignedBy} checks. */
public final class SignedPrekeys {
    public static final int MAX_KEYS = 256;

    private final Signed signed;
    private final PrekeyBatch content;
    private final CertificateRef holder;
    private final Instant expiresAt;
    private final List<PrekeyId> ids;

    private SignedPrekeys(Signed signed) {
        this.signed = Records.bare(signed);
        content = Purpose.PREKEYS.peek(signed, PrekeyBatch.parser());
        holder = CertificateRef.of(content.getHolder());
        expiresAt = Timestamps.toInstant(content.getExpiresAt());
        require(content.getPublicKeysCount() <= MAX_KEYS, "a batch has at most " + MAX_KEYS + " prekeys");
        ids = content.getPublicKeysList().stream()
                .map(key -> PrekeyId.of(content.getCertificateHash(), key))
                .toList();
        require(Set.copyOf(ids).size() == ids.size(), "a batch holds each prekey once");
        require(
                content.getShare() >= (ids.isEmpty() ? 0 : 1) && content.getShare() <= MAX_KEYS,
                "a batch's share is from 1 to " + MAX_KEYS + ", or 0 if it holds no prekey");
        Records.requireFits(toRecord());
    }

    public static SignedPrekeys of(Signed signed) {
        return new SignedPrekeys(signed);
    }

    /** Starts the content of a batch for a KEM certificate. The caller adds the share, and signs. */
    public static PrekeyBatch.Builder draft(Registration kem, List<PublicKey> keys, Instant now, Duration lifetime) {
        Instant time = now.truncatedTo(ChronoUnit.SECONDS);
        return PrekeyBatch.newBuilder()
                .setHolder(kem.ref().toId())
                .setCertificateHash(ByteString.copyFrom(kem.certificate().hash()))
                .setTime(Timestamps.of(time))
                .setExpiresAt(Timestamps.of(time.plus(lifetime)))
                .addAllPublicKeys(keys.stream()
                        .map(key -> ByteString.copyFrom(key.encoded()))
                        .toList());
    }

    public static SignedPrekeys sign(String consortium, PrekeyBatch.Builder content, Signer identityKey) {
        return of(Purpose.PREKEYS.sign(consortium, content.build(), identityKey));
    }

    /** Requires that the batch is for this KEM certificate, and signed by the identity that the caller found it bound to. */
    public void requireSignedBy(Certificate identity, Certificate kem, String consortium) {
        require(
                content.getCertificateHash().equals(ByteString.copyFrom(kem.hash())),
                "the prekeys were made for another certificate than " + kem);
        Purpose.PREKEYS.verify(consortium, signed, identity);
    }

    public List<PrekeyId> ids() {
        return ids;
    }

    public List<Prekey> prekeys() {
        return ids.stream().map(this::prekey).toList();
    }

    public Prekey prekey(PrekeyId id) {
        int index = ids.indexOf(id);
        require(index >= 0, "the batch holds no prekey " + id);
        PublicKey key = PublicKey.decode(content.getPublicKeys(index).toByteArray());
        key.algorithm().require(Algorithm.Kind.KEM);
        return new Prekey(id, key);
    }

    public CertificateRef holder() {
        return holder;
    }

    public Instant expiresAt() {
        return expiresAt;
    }

    public PrekeyBatch content() {
        return content;
    }

    public Signed signed() {
        return signed;
    }

    public LedgerRecord toRecord() {
        return LedgerRecord.newBuilder().setPrekeys(signed).build();
    }
}
