package io.pqtrust.client;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.client.wallet.v1.ReceivedKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.cms.FileContext;
import io.pqtrust.pki.cms.SignedFile;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.x509.Certificate;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/** The key of one signed file, with what was verified about its envelope when it was received. */
public final class FileKey {
    private final ReceivedKey stored;
    private final SealedEnvelope envelope;

    FileKey(ReceivedKey stored) {
        this.stored = stored;
        this.envelope = SealedEnvelope.of(Records.parse(Signed.parser(), stored.getEnvelope(), "envelope"));
    }

    static boolean isIn(SharedKey received) {
        return FileContext.parse(received.context()).isPresent();
    }

    static FileKey of(SharedKey received) {
        VerifiedUser sender = received.peer();
        var stored = ReceivedKey.newBuilder()
                .setKey(ByteString.copyFrom(received.key().reveal()))
                .setEnvelope(received.envelope().signed().toByteString())
                .setSender(ByteString.copyFrom(sender.identity().der()))
                .setRootHash(ByteString.copyFrom(sender.root().hash()))
                .setOrganisation(sender.person().organisation());
        sender.departure()
                .ifPresent(left -> stored.setLeftReason(left.reason().getNumber())
                        .setLeftAt(left.time().getEpochSecond()));
        return new FileKey(stored.build());
    }

    /** The id of its envelope, which the file names. */
    public EnvelopeId id() {
        return envelope.id();
    }

    /** 32 bytes that open this file and no other, with no wallet: see {@link FileVerifier}. */
    public Secret key() {
        return Secret.of(stored.getKey().toByteArray());
    }

    public Certificate sender() {
        return Certificate.decode(stored.getSender().toByteArray());
    }

    /** When the sender says it sealed the file. */
    public Instant time() {
        return envelope.time();
    }

    /** What the sender says about the file. */
    public String context() {
        return FileContext.parse(envelope.context(key())).map(FileContext::note).orElse("");
    }

    /** As {@link VerifiedUser#isSameUserAs}. */
    boolean isFrom(VerifiedUser user) {
        return sender().userId().equals(Optional.of(user.userId()))
                && (isRoot(user.root()) || user.person().organisation().equals(stored.getOrganisation()));
    }

    /** Refuses a file that is not this envelope's, or that the reader could not prove to anyone else. */
    OpenedFile verify(SignedFile file, UUID reader) {
        String note = file.requireFrom(envelope, key());
        if (!isRoot(file.root())) {
            throw new RefusedException(
                    ProblemCode.UNTRUSTED, "the file's chain ends at another root than its sender's: " + file.root());
        }
        if (file.statement().recipients().stream()
                .noneMatch(user -> user.userId().equals(reader))) {
            throw new RefusedException(
                    ProblemCode.NOT_A_PARTY, "the file's sender signed it for others, and not for this user");
        }
        return new OpenedFile(
                file,
                note,
                Optional.ofNullable(RevocationReason.forNumber(stored.getLeftReason()))
                        .filter(reason -> stored.getLeftAt() != 0)
                        .map(reason -> new Departure(reason, Instant.ofEpochSecond(stored.getLeftAt()))));
    }

    SealedEnvelope envelope() {
        return envelope;
    }

    Secret encoded() {
        return Secret.of(stored.toByteArray());
    }

    private boolean isRoot(Certificate root) {
        return stored.getRootHash().equals(ByteString.copyFrom(root.hash()));
    }

    @Override
    public String toString() {
        return "the key of the file of envelope " + id();
    }
}
