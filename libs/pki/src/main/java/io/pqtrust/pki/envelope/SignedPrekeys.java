package io.pqtrust.pki.envelope;

import static io.pqtrust.pki.record.Records.require;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.PrekeyBatch;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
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
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A well-formed batch of one-time prekeys, a fallback prekey or both, with its signature, which {@link #requireSignedBy} checks. */
public final class SignedPrekeys {
    public static final int MAX_KEYS = 256;

    /** How long a prekey must still last to be offered: longer than any envelope made now, on any sender's clock. */
    public static final Duration LIFETIME_NEEDED = SealedEnvelope.MAX_LIFETIME.plusDays(1);

    /** How much of a prekey's id a batch's {@code kept} has. */
    public static final int KEPT_ID_BYTES = 8;

    private static final int FALLBACK_VERSION = 2;

    private final Signed signed;
    private final PrekeyBatch content;
    private final CertificateRef holder;
    private final Instant expiresAt;
    private final Instant fallbackExpiresAt;
    private final List<PrekeyId> ids;
    private final int oneTimeCount;
    private volatile @Nullable List<Prekey> prekeys;

    private SignedPrekeys(Signed signed) {
        this.signed = Records.bare(signed);
        content = Purpose.PREKEYS.peek(signed, PrekeyBatch.parser());
        holder = CertificateRef.of(content.getHolder());
        expiresAt = Timestamps.toInstant(content.getExpiresAt());
        // Version 1 has no such fields, and its readers ignore them.
        boolean hasFallback = signed.getVersion() >= FALLBACK_VERSION && content.getFallback();
        fallbackExpiresAt = hasFallback && content.hasFallbackExpiresAt()
                ? Timestamps.toInstant(content.getFallbackExpiresAt())
                : expiresAt;
        oneTimeCount = content.getPublicKeysCount() - (hasFallback ? 1 : 0);
        require(oneTimeCount >= 0, "the batch lacks its fallback prekey");
        require(oneTimeCount <= MAX_KEYS, "a batch has at most " + MAX_KEYS + " prekeys");
        ids = content.getPublicKeysList().stream()
                .map(key -> PrekeyId.of(content.getCertificateHash(), key))
                .toList();
        require(Set.copyOf(ids).size() == ids.size(), "a batch holds each prekey once");
        if (!restocks()) {
            require(
                    content.getShare() == 0 && !content.getReplaces(),
                    "a fallback prekey that is alone in its batch sets no share and withdraws nothing");
        } else {
            require(
                    content.getShare() >= (ids.isEmpty() ? 0 : 1) && content.getShare() <= MAX_KEYS,
                    "a batch's share is from 1 to " + MAX_KEYS + ", or 0 if it holds no prekey");
        }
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

    /** The content for a fallback prekey, which serves even an envelope of the certificate's last day. */
    public static PrekeyBatch.Builder draftFallback(Registration kem, PublicKey key, Instant now) {
        return draft(kem, List.of(key), now, Duration.ZERO)
                .setExpiresAt(Timestamps.of(fallbackExpiry(kem)))
                .setFallback(true);
    }

    /** Adds a fallback prekey to a draft of one-time prekeys, so that one signature covers both kinds. */
    public static PrekeyBatch.Builder addFallback(PrekeyBatch.Builder draft, Registration kem, PublicKey key) {
        return draft.addPublicKeys(ByteString.copyFrom(key.encoded()))
                .setFallback(true)
                .setFallbackExpiresAt(Timestamps.of(fallbackExpiry(kem)));
    }

    private static Instant fallbackExpiry(Registration kem) {
        return kem.certificate().notAfter().plus(LIFETIME_NEEDED);
    }

    /** A batch with no fallback prekey is signed in version 1, so that senders who have not upgraded can still use it. */
    public static SignedPrekeys sign(String consortium, PrekeyBatch.Builder content, Signer identityKey) {
        int version = content.getFallback() ? FALLBACK_VERSION : Purpose.VERSION;
        return of(Purpose.PREKEYS.sign(version, consortium, content.build(), identityKey));
    }

    /** Makes a prekey that is at least as strong as the KEM certificate's key. */
    public static PrivateKey generateFor(Certificate kem) {
        int level = kem.publicKey().algorithm().level();
        return PrivateKey.generate(
                1 <= level && level <= Catalogue.ML_KEM_768.level() ? Catalogue.ML_KEM_768 : Catalogue.ML_KEM_1024);
    }

    public List<PrekeyId> oneTime() {
        return ids.subList(0, oneTimeCount);
    }

    public Optional<PrekeyId> fallback() {
        return ids.stream().skip(oneTimeCount).findFirst();
    }

    /** Whether the batch gives every sender a new share, as all do but a lone fallback prekey. */
    public boolean restocks() {
        return oneTimeCount > 0 || ids.isEmpty();
    }

    /** Requires that the batch is for this KEM certificate, and signed by the identity that the caller found it bound to. */
    public void requireSignedBy(Certificate identity, Certificate kem, String consortium) {
        require(
                content.getCertificateHash().equals(ByteString.copyFrom(kem.hash())),
                "the prekeys were made for another certificate than " + kem);
        Purpose.PREKEYS.verify(consortium, signed, identity);
    }

    /** Of both kinds, with the fallback prekey last. */
    public List<PrekeyId> ids() {
        return ids;
    }

    public List<Prekey> prekeys() {
        List<Prekey> parsed = prekeys;
        if (parsed == null) {
            parsed = IntStream.range(0, ids.size()).mapToObj(this::prekey).toList();
            prekeys = parsed;
        }
        return parsed;
    }

    public Prekey prekey(PrekeyId id) {
        int index = ids.indexOf(id);
        require(index >= 0, "the batch holds no prekey " + id);
        return prekey(index);
    }

    private Prekey prekey(int index) {
        PublicKey key = PublicKey.decode(content.getPublicKeys(index).toByteArray());
        key.algorithm().require(Algorithm.Kind.KEM);
        return new Prekey(ids.get(index), key, index == oneTimeCount);
    }

    /** Whether it says that its device has lost the private halves of earlier prekeys. A mere withdrawal has no share. */
    public boolean reportsLoss() {
        return content.getReplaces() && content.getShare() > 0;
    }

    public CertificateRef holder() {
        return holder;
    }

    /** When the first of its prekeys expires. */
    public Instant expiresAt() {
        return fallbackExpiresAt.isBefore(expiresAt) ? fallbackExpiresAt : expiresAt;
    }

    public Instant expiresAt(PrekeyId id) {
        return fallback().equals(Optional.of(id)) ? fallbackExpiresAt : expiresAt;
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
