package io.pqtrust.client;

import io.pqtrust.pki.cms.FileStatement;
import io.pqtrust.pki.cms.SignedFile;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Name;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What was verified about a signed file. */
public final class OpenedFile {
    private final SignedFile file;
    private final String context;
    private final Optional<Departure> departure;
    private final Optional<PqTrustException> failure;
    private final boolean forgotten;

    OpenedFile(SignedFile file, String context, Optional<Departure> departure) {
        this(file, context, departure, Optional.empty(), false);
    }

    private OpenedFile(
            SignedFile file,
            String context,
            Optional<Departure> departure,
            Optional<PqTrustException> failure,
            boolean forgotten) {
        this.forgotten = forgotten;
        this.failure = failure;
        this.file = file;
        this.context = context;
        this.departure = departure;
    }

    /** The envelope that carried the file's key, which also names that key in the wallet. */
    public EnvelopeId id() {
        return file.statement().envelope();
    }

    /** The identity certificate that signed it. */
    public Certificate sender() {
        return file.signer();
    }

    /** Present if the sender had left by the time that the key was received. */
    public Optional<Departure> departure() {
        return departure;
    }

    /** When the sender says it sealed the file. */
    public Instant time() {
        return file.statement().time();
    }

    /** The users whom the sender signed it for. */
    public List<Name> recipients() {
        return file.statement().recipients().stream()
                .map(FileStatement.Recipient::subject)
                .toList();
    }

    /** What the sender says about the file. It is in the envelope, so a {@link FileVerifier} reads it only from a receipt. */
    public String context() {
        return context;
    }

    /**
     * Why the envelope could not be acknowledged after the content was written. The wallet then keeps the key if it
     * can, even one that was to be forgotten. Opening the file again, or forgetting its key, finishes the work.
     */
    public Optional<PqTrustException> acknowledgementFailure() {
        return failure;
    }

    /**
     * Whether {@link SignedFiles#forgetting} took full effect. It has not after a failure, or while the wallet holds the
     * envelope's fallback prekey for other envelopes: until they are acknowledged or expire, the file opens again.
     */
    public boolean isForgotten() {
        return forgotten;
    }

    OpenedFile finished(Optional<PqTrustException> failure, boolean forgotten) {
        return new OpenedFile(file, context, departure, failure, forgotten);
    }

    @Override
    public String toString() {
        return "the file of envelope " + id() + " from " + sender().subject();
    }
}
