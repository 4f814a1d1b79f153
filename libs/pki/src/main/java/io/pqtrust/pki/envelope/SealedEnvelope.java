package io.pqtrust.pki.envelope;

import static io.pqtrust.pki.record.Records.require;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.Envelope;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Signer;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A well-formed envelope with its signature, which is checked when it is opened. */
public final class SealedEnvelope {
    public static final int MAX_RECIPIENTS = 256;
    public static final int MAX_CONTEXT_BYTES = 1024;

    /** How long an envelope waits for its recipients, unless its sender chooses less. */
    public static final Duration MAX_LIFETIME = Duration.ofDays(30);

    private final Signed signed;
    private final Envelope content;
    private final EnvelopeId id;
    private final CertificateRef sender;
    private final Instant time;
    private final Instant expiresAt;

    private SealedEnvelope(Signed signed) {
        this.signed = Records.bare(signed);
        content = Purpose.ENVELOPE.peek(signed, Envelope.parser());
        id = new EnvelopeId(content.getId());
        sender = CertificateRef.of(content.getSender());
        time = Timestamps.toInstant(content.getTime());
        expiresAt = Timestamps.toInstant(content.getExpiresAt());
        require(
                expiresAt.isAfter(time) && !expiresAt.isAfter(time.plus(MAX_LIFETIME)),
                "an envelope expires from 1 second to " + MAX_LIFETIME.toDays() + " days after its time");
        long distinct = content.getEntriesList().stream()
                .map(entry -> CertificateRef.of(entry.getRecipient()))
                .distinct()
                .count();
        require(
                distinct >= 1 && distinct <= MAX_RECIPIENTS && distinct == content.getEntriesCount(),
                "an envelope has from 1 to " + MAX_RECIPIENTS + " recipients, each once");
        if (hasClearContext()) {
            ContextCipher.requireShort(content.getContextBytes());
        } else {
            require(content.getContext().isEmpty(), "an envelope's context must be encrypted");
            ContextCipher.requirePadded(content.getEncryptedContext());
        }
        require(
                content.getKeyCommitment().size() == Sha256.BYTES,
                "an envelope's commitment has " + Sha256.BYTES + " bytes");
        require(
                content.getEntriesList().stream()
                        .allMatch(entry -> entry.getWrappedKey().size() == KeyWrapping.WRAPPED_BYTES),
                "a wrapped key has " + KeyWrapping.WRAPPED_BYTES + " bytes");
        Records.requireFits(toRecord());
    }

    public static SealedEnvelope of(Signed signed) {
        return new SealedEnvelope(signed);
    }

    /** Wraps a 32-byte key for each KEM certificate, all of which the caller has verified, without prekeys. */
    public static SealedEnvelope seal(
            String consortium,
            Registration sender,
            Signer senderKey,
            List<Registration> recipients,
            Secret key,
            String context,
            Instant now) {
        var draft = new EnvelopeDraft(consortium, sender, key, context, now, MAX_LIFETIME);
        recipients.forEach(recipient -> draft.add(recipient, Optional.empty()));
        return draft.sign(senderKey);
    }

    /** Opens an entry that spent no prekey. */
    public Secret open(String consortium, Certificate senderIdentity, Certificate ownKem, PrivateKey ownKey) {
        return open(consortium, senderIdentity, ownKem, ownKey, prekey -> Optional.empty());
    }

    /**
     * Checks the signature under the sender's certificate, which the caller has verified, and recovers the key.
     *
     * @param prekeys finds the private half of a prekey by its id
     */
    public Secret open(
            String consortium,
            Certificate senderIdentity,
            Certificate ownKem,
            PrivateKey ownKey,
            Function<PrekeyId, Optional<PrivateKey>> prekeys) {
        requireSignedBy(senderIdentity, consortium);
        EnvelopeEntry entry = entryFor(ownKem)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.NOT_A_PARTY, "envelope " + id + " is not addressed to " + ownKem));
        Secret certified = ownKey.decapsulate(entry.getKemCiphertext().toByteArray());
        Secret shared = PrekeyId.in(entry)
                .map(
                        prekey -> prekeys.apply(prekey)
                                .orElseThrow(
                                        () -> new ProblemException(
                                                ProblemCode.PREKEY_DELETED,
                                                "envelope " + id
                                                        + " opens only with a prekey whose private half is not here: it was deleted"
                                                        + " when the key was received, or is with another copy of the wallet; use the key that was stored then, or ask for a new one")))
                .map(prekey -> KeyWrapping.combined(
                        certified,
                        prekey.decapsulate(entry.getPrekeyCiphertext().toByteArray())))
                .orElse(certified);
        return KeyWrapping.unwrap(
                        KeyWrapping.wrappingKey(signed.getVersion(), shared, consortium, content, entry),
                        entry.getWrappedKey())
                .filter(this::commitsTo)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.MALFORMED_RECORD,
                        "envelope " + id + " does not open to the key that it commits to"));
    }

    /** What the sender says the key is for. It takes the envelope's key to read it. */
    public String context(Secret key) {
        if (hasClearContext()) {
            return content.getContext();
        }
        return ContextCipher.decrypt(key, content.getId(), content.getEncryptedContext())
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.MALFORMED_RECORD,
                        "the context of envelope " + id
                                + " does not open with its key; its sender must send a new one"));
    }

    private boolean hasClearContext() {
        return signed.getVersion() == 1;
    }

    public Optional<EnvelopeEntry> entryFor(Certificate kem) {
        ByteString hash = ByteString.copyFrom(kem.hash());
        return content.getEntriesList().stream()
                .filter(entry -> entry.getCertificateHash().equals(hash))
                .findFirst();
    }

    /** To how many users it is addressed. Each has an entry for every device. */
    public int userCount() {
        return 1
                + (int) content.getEntriesList().stream()
                        .skip(1)
                        .filter(entry -> !entry.getSameUser())
                        .count();
    }

    /** Whether this is the envelope's key. HMAC pads its key with zeros, so the length counts too. */
    public boolean commitsTo(Secret key) {
        return key.reveal().length == Secret.KEY_BYTES
                && KeyWrapping.commitment(key, content.getId()).equals(content.getKeyCommitment());
    }

    /** Whether every entry spends a prekey. One that does not exposes the key to whoever gets its long-term key. */
    public boolean isForwardSecret() {
        return content.getEntriesList().stream()
                .noneMatch(entry -> entry.getPrekeyId().isEmpty());
    }

    public void requireUnexpired(Instant now) {
        if (!now.isBefore(expiresAt)) {
            throw new ProblemException(
                    ProblemCode.ENVELOPE_EXPIRED,
                    "envelope " + id + " expired at " + expiresAt + "; its sender must send a new one");
        }
    }

    public void requireSignedBy(Certificate senderIdentity, String consortium) {
        if (!content.getSenderHash().equals(ByteString.copyFrom(senderIdentity.hash()))
                || !sender.serial().equals(senderIdentity.serial())) {
            throw new ProblemException(
                    ProblemCode.BAD_SIGNATURE, "envelope " + id + " names another sender than " + senderIdentity);
        }
        Purpose.ENVELOPE.verify(consortium, signed, senderIdentity);
    }

    public EnvelopeId id() {
        return id;
    }

    public CertificateRef sender() {
        return sender;
    }

    public Instant time() {
        return time;
    }

    public Instant expiresAt() {
        return expiresAt;
    }

    public Envelope content() {
        return content;
    }

    public Signed signed() {
        return signed;
    }

    public LedgerRecord toRecord() {
        return LedgerRecord.newBuilder().setEnvelope(signed).build();
    }
}
