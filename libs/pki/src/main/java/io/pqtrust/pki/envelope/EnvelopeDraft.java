package io.pqtrust.pki.envelope;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.Envelope;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Signer;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Registration;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** An envelope that is not signed yet. The caller has verified every certificate and prekey that it is given. */
public final class EnvelopeDraft {
    private final String consortium;
    private final Secret key;
    private final Envelope.Builder envelope;

    public EnvelopeDraft(
            String consortium, Registration sender, Secret key, String context, Instant now, Duration lifetime) {
        this.consortium = consortium;
        this.key = key;
        ByteString id = EnvelopeId.random().bytes();
        Instant time = now.truncatedTo(ChronoUnit.SECONDS);
        envelope = Envelope.newBuilder()
                .setId(id)
                .setSender(sender.ref().toId())
                .setSenderHash(ByteString.copyFrom(sender.certificate().hash()))
                .setTime(Timestamps.of(time))
                .setExpiresAt(Timestamps.of(time.plusSeconds(lifetime.toSeconds())))
                .setEncryptedContext(ContextCipher.encrypt(key, id, context))
                .setKeyCommitment(KeyWrapping.commitment(key, id));
    }

    /** Wraps the key for a KEM certificate, together with one of its holder's prekeys if there is one. */
    public EnvelopeDraft add(Registration kem, Optional<Prekey> prekey) {
        return add(kem, prekey, false);
    }

    /** The same, with {@code sameUser} set for another device of the user who was added last. */
    public EnvelopeDraft add(Registration kem, Optional<Prekey> prekey, boolean sameUser) {
        Encapsulation certified = kem.certificate().publicKey().encapsulate();
        var entry = EnvelopeEntry.newBuilder()
                .setRecipient(kem.ref().toId())
                .setCertificateHash(ByteString.copyFrom(kem.certificate().hash()))
                .setSameUser(sameUser)
                .setKemCiphertext(ByteString.copyFrom(certified.ciphertext()));
        Secret shared = certified.secret();
        if (prekey.isPresent()) {
            Encapsulation shortLived = prekey.get().key().encapsulate();
            entry.setPrekeyId(prekey.get().id().bytes())
                    .setFallback(prekey.get().fallback())
                    .setPrekeyCiphertext(ByteString.copyFrom(shortLived.ciphertext()));
            shared = KeyWrapping.combined(shared, shortLived.secret());
        }
        Secret wrappingKey = KeyWrapping.wrappingKey(Purpose.ENVELOPE.version(), shared, consortium, envelope, entry);
        envelope.addEntries(entry.setWrappedKey(KeyWrapping.wrap(wrappingKey, key)));
        return this;
    }

    public SealedEnvelope sign(Signer senderKey) {
        if (envelope.getEntriesCount() > SealedEnvelope.MAX_RECIPIENTS) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "a key goes to at most " + SealedEnvelope.MAX_RECIPIENTS + " devices, and these recipients have "
                            + envelope.getEntriesCount() + "; send to fewer users at once");
        }
        return SealedEnvelope.of(Purpose.ENVELOPE.sign(consortium, envelope.build(), senderKey));
    }
}
