package io.pqtrust.pki.envelope;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.Envelope;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Signer;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** A well-formed envelope with its signature, which is checked when it is opened. */
public final class SealedEnvelope {
    public static final int MAX_RECIPIENTS = 256;
    public static final int MAX_CONTEXT_BYTES = 1024;

    private final Signed signed;
    private final Envelope content;
    private final EnvelopeId id;
    private final CertificateRef sender;
    private final Instant time;

    private SealedEnvelope(Signed signed) {
        // No signature covers an unknown field out here, so anyone could have added it.
        this.signed = signed.toBuilder()
                .setUnknownFields(UnknownFieldSet.getDefaultInstance())
                .build();
        content = Purpose.ENVELOPE.peek(signed, Envelope.parser());
        id = new EnvelopeId(content.getId());
        sender = CertificateRef.of(content.getSender());
        time = Timestamps.toInstant(content.getTime());
        long distinct = content.getEntriesList().stream()
                .map(entry -> CertificateRef.of(entry.getRecipient()))
                .distinct()
                .count();
        require(
                distinct >= 1 && distinct <= MAX_RECIPIENTS && distinct == content.getEntriesCount(),
                "an envelope has from 1 to " + MAX_RECIPIENTS + " recipients, each once");
        require(
                content.getContextBytes().size() <= MAX_CONTEXT_BYTES,
                "an envelope's context may have " + MAX_CONTEXT_BYTES + " bytes");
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

    /** Wraps a 32-byte key for each KEM certificate, all of which the caller has verified. */
    public static SealedEnvelope seal(
            String consortium,
            Registration sender,
            Signer senderKey,
            List<Registration> recipients,
            Secret key,
            String context,
            Instant now) {
        ByteString id = EnvelopeId.random().bytes();
        var envelope = Envelope.newBuilder()
                .setId(id)
                .setSender(sender.ref().toId())
                .setSenderHash(ByteString.copyFrom(sender.certificate().hash()))
                .setTime(Timestamps.of(now.truncatedTo(ChronoUnit.SECONDS)))
                .setContext(context)
                .setKeyCommitment(KeyWrapping.commitment(key, id));
        for (Registration recipient : recipients) {
            Encapsulation encapsulation = recipient.certificate().publicKey().encapsulate();
            var entry = EnvelopeEntry.newBuilder()
                    .setRecipient(recipient.ref().toId())
                    .setCertificateHash(
                            ByteString.copyFrom(recipient.certificate().hash()))
                    .setKemCiphertext(ByteString.copyFrom(encapsulation.ciphertext()));
            Secret wrappingKey = KeyWrapping.wrappingKey(encapsulation.secret(), consortium, envelope, entry);
            envelope.addEntries(entry.setWrappedKey(KeyWrapping.wrap(wrappingKey, key)));
        }
        return of(Purpose.ENVELOPE.sign(consortium, envelope.build(), senderKey));
    }

    /** Checks the signature under the sender's certificate, which the caller has verified, and recovers the key. */
    public Secret open(String consortium, Certificate senderIdentity, Certificate ownKem, PrivateKey ownKey) {
        requireSignedBy(senderIdentity, consortium);
        ByteString own = ByteString.copyFrom(ownKem.hash());
        EnvelopeEntry entry = content.getEntriesList().stream()
                .filter(candidate -> candidate.getCertificateHash().equals(own))
                .findFirst()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.NOT_A_PARTY, "envelope " + id + " is not addressed to " + ownKem));
        Secret shared = ownKey.decapsulate(entry.getKemCiphertext().toByteArray());
        return KeyWrapping.unwrap(KeyWrapping.wrappingKey(shared, consortium, content, entry), entry.getWrappedKey())
                .filter(key -> KeyWrapping.commitment(key, content.getId()).equals(content.getKeyCommitment()))
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.MALFORMED_RECORD,
                        "envelope " + id + " does not open to the key that it commits to"));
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

    public Envelope content() {
        return content;
    }

    public Signed signed() {
        return signed;
    }

    public LedgerRecord toRecord() {
        return LedgerRecord.newBuilder().setEnvelope(signed).build();
    }

    private static void require(boolean holds, String rule) {
        if (!holds) {
            throw new ProblemException(ProblemCode.MALFORMED_RECORD, rule);
        }
    }
}
