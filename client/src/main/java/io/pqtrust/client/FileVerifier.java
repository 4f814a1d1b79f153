package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.cms.CmsReader;
import io.pqtrust.pki.cms.SignedFile;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.receipt.VerifiedReceipt;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.trust.TrustListFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;

/**
 * Opens a signed file with its key, and with no wallet or service: from a backup, or as a third party to whom a
 * recipient proves the sender. It checks the signature, and that the signer's chain led to the trust at the signed time.
 *
 * <p>It checks no revocation, and the time is the signer's own word. A {@linkplain #withReceipt receipt} settles both,
 * since the ledger takes an envelope only from a sender who is valid. Immutable: each option gives a new value.
 */
public final class FileVerifier {
    private final Trust trust;
    private final FileTransfer transfer;
    private final Optional<ExpectedSender> from;
    private final Optional<SealedEnvelope> anchored;

    private FileVerifier(
            Trust trust, FileTransfer transfer, Optional<ExpectedSender> from, Optional<SealedEnvelope> anchored) {
        this.trust = trust;
        this.transfer = transfer;
        this.from = from;
        this.anchored = anchored;
    }

    /** Takes a trust list or root certificates. */
    public static FileVerifier trusting(PkiFile trust) {
        Arguments.required(trust, "trust");
        return new FileVerifier(TrustListFile.trustIn(trust), FileTransfer.PLAIN, Optional.empty(), Optional.empty());
    }

    /** Demands the signer's own certificate, serial or name. Without a directory, a renewal does not count as the same user. */
    public FileVerifier from(ExpectedSender sender) {
        Arguments.required(sender, "sender");
        return new FileVerifier(trust, transfer, Optional.of(sender), anchored);
    }

    /** Also demands that the envelope in this receipt was sent by the file's signer, for exactly this content. */
    public FileVerifier withReceipt(VerifiedReceipt receipt) {
        Arguments.required(receipt, "receipt");
        if (!receipt.content().getRecord().hasEnvelope()) {
            throw new RefusedException(
                    ProblemCode.WRONG_KIND_OF_FILE, "the receipt is for a " + receipt.kind() + ", not for an envelope");
        }
        return new FileVerifier(
                trust,
                transfer,
                from,
                Optional.of(SealedEnvelope.of(receipt.content().getRecord().getEnvelope())));
    }

    /** As {@link SignedFiles#replacing}. */
    public FileVerifier replacing() {
        return new FileVerifier(trust, new FileTransfer(transfer.progress(), true), from, anchored);
    }

    /** As {@link SignedFiles#withProgress}. */
    public FileVerifier withProgress(LongConsumer listener) {
        Arguments.required(listener, "listener");
        return new FileVerifier(trust, new FileTransfer(listener, transfer.replacing()), from, anchored);
    }

    /**
     * Writes the content only once all of it has been verified.
     *
     * @param keys gives the key of the envelope that the file names, as from {@link FileKey#key}
     */
    public OpenedFile open(Path sealed, Path file, Function<EnvelopeId, Secret> keys) throws IOException {
        Arguments.required(sealed, "sealed");
        Arguments.required(file, "file");
        Arguments.required(keys, "keys");
        return transfer.call(sealed, file, (in, out) -> read(in, out, keys));
    }

    public OpenedFile open(InputStream sealed, OutputStream content, Function<EnvelopeId, Secret> keys)
            throws IOException {
        Arguments.required(sealed, "sealed");
        Arguments.required(content, "content");
        Arguments.required(keys, "keys");
        return transfer.call(sealed, content, (in, out) -> read(in, out, keys));
    }

    private OpenedFile read(InputStream sealed, OutputStream unverified, Function<EnvelopeId, Secret> keys)
            throws IOException {
        CmsReader reader = CmsReader.start(sealed, Map.of());
        EnvelopeId id = reader.envelope()
                .orElseThrow(() -> new RefusedException(
                        ProblemCode.WRONG_KIND_OF_FILE,
                        "the file is anonymous, and opens only with a recipient's wallet"));
        if (anchored.filter(envelope -> !envelope.id().equals(id)).isPresent()) {
            throw new RefusedException(
                    ProblemCode.BAD_PROOF,
                    "the receipt is for envelope " + anchored.orElseThrow().id() + ", and the file names " + id);
        }
        Secret key = DataCipher.requireKey(keys.apply(id));
        SignedFile file = reader.readSigned(key, unverified);
        file.requireTrusted(trust);
        from.ifPresent(expected -> expected.require(file));
        return new OpenedFile(
                file, anchored.map(envelope -> file.requireFrom(envelope, key)).orElse(""), Optional.empty());
    }
}
