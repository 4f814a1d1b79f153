package io.pqtrust.client;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.pki.cms.CmsReader;
import io.pqtrust.pki.cms.SignedFile;
import io.pqtrust.pki.envelope.EnvelopeId;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.util.Optional;

/**
 * Opens a file in an order that no crash can lose it in: receive the key, verify all of the file, keep the key, publish
 * the output, and only then acknowledge, which deletes the prekey. A refused file leaves its envelope unread.
 */
final class FileOpener {
    private static final System.Logger LOG = System.getLogger(FileOpener.class.getName());

    /** What is left to do once the output is durable. */
    interface Verified {
        Optional<OpenedFile> finish();
    }

    /** A key, and the exchange if that is where it came from just now. */
    private record Found(FileKey key, Optional<SharedKey> received) {}

    private final Session user;
    private final FileKeys keys;
    private final Optional<ExpectedSender> from;
    private final boolean forgetting;
    private final boolean anonymousToo;

    FileOpener(Session user, Optional<ExpectedSender> from, boolean forgetting, boolean anonymousToo) {
        this.user = user;
        this.keys = new FileKeys(user);
        this.from = from;
        this.forgetting = forgetting;
        this.anonymousToo = anonymousToo;
    }

    Verified read(InputStream sealed, OutputStream unverified) throws IOException {
        CmsReader reader = CmsReader.start(sealed, SealedFiles.kemKeys(user.user()));
        if (reader.envelope().isEmpty()) {
            if (!anonymousToo) {
                throw new RefusedException(
                        ProblemCode.WRONG_SENDER, "the file is anonymous: it does not show who sealed it");
            }
            reader.readAnonymous(unverified);
            return Optional::empty;
        }
        Found found = find(reader.envelope().orElseThrow());
        SignedFile file = reader.readSigned(found.key.key(), unverified);
        OpenedFile opened = found.key.verify(
                file, user.wallet().identity().certificate().userId().orElseThrow());
        if (found.received.isEmpty()) {
            from.ifPresent(expected -> expected.require(file, found.key, user.directory()));
        } else if (!forgetting) {
            keys.keep(found.key);
        }
        return () -> Optional.of(finish(found, opened));
    }

    private Found find(EnvelopeId id) {
        return kept(id).orElseGet(() -> {
            try {
                SharedKey received =
                        from.map(expected -> user.receive(id, expected)).orElseGet(() -> user.receive(id));
                return new Found(FileKey.of(received), Optional.of(received));
            } catch (RefusedException e) {
                // Another replica may have kept the key meanwhile, and so used the envelope up.
                return kept(id).filter(found -> e.is(ProblemCode.PREKEY_DELETED))
                        .orElseThrow(() -> e);
            }
        });
    }

    private Optional<Found> kept(EnvelopeId id) {
        return keys.find(id).map(key -> new Found(key, Optional.empty()));
    }

    /** The content is written by now, and may be the only copy. So a failure is reported beside it, and never thrown. */
    private OpenedFile finish(Found found, OpenedFile opened) {
        EnvelopeId id = found.key.id();
        try {
            found.received.ifPresentOrElse(keys::acknowledge, () -> keys.finishAcknowledging(id));
            if (forgetting) {
                keys.delete(id);
            }
            return opened.finished(Optional.empty(), forgetting && !keys.isRecoverable(found.key));
        } catch (PqTrustException e) {
            LOG.log(
                    Level.WARNING,
                    "Envelope {0} is not acknowledged, or its key not forgotten: {1}",
                    id,
                    e.getMessage());
            try {
                // The prekey may be gone, and confirming later takes the key.
                keys.keep(found.key);
            } catch (WalletException notKept) {
                e.addSuppressed(notKept);
            }
            return opened.finished(Optional.of(e), false);
        }
    }
}
