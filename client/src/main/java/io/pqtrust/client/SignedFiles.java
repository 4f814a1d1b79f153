package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import io.pqtrust.client.internal.AtomicOutput;
import io.pqtrust.client.internal.StreamFile;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.pki.cms.FileContext;
import io.pqtrust.pki.cms.FileStatement;
import io.pqtrust.pki.cms.SignedFileWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;

/**
 * Seals and opens files that are signed by their sender and forward secret, in constant memory. Such a file travels by
 * any channel, and its key in an envelope.
 *
 * <pre>{@code
 * alice.files().seal(report, sealed, List.of(alice.directory().find("CN=Bob,O=Bank B")));
 * bob.files().from(ExpectedSender.named("CN=Alice,O=Bank A")).open(sealed, received);
 * }</pre>
 *
 * <p>Nothing is written unless it is whole and verified; output for a stream waits in a nameless temporary file. A file
 * or stream that cannot be read or written is an {@link IOException}, and no method closes a stream. This class is
 * immutable: each option gives a new value.
 */
public final class SignedFiles {
    private final Session user;
    private final FileTransfer transfer;
    private final Optional<ExpectedSender> from;
    private final boolean forgetting;

    SignedFiles(Session user) {
        this(user, FileTransfer.PLAIN, Optional.empty(), false);
    }

    private SignedFiles(Session user, FileTransfer transfer, Optional<ExpectedSender> from, boolean forgetting) {
        this.user = user;
        this.transfer = transfer;
        this.from = from;
        this.forgetting = forgetting;
    }

    /** Opens only this user's files, and refuses any other with {@code wrong-sender}. */
    public SignedFiles from(ExpectedSender sender) {
        Arguments.required(sender, "sender");
        return new SignedFiles(user, transfer, Optional.of(sender), forgetting);
    }

    /**
     * Keeps no key once the content is on the disk, so the sealed file never opens here again. Output to a stream is then
     * refused, since nothing shows that it was stored: store it, and then call {@link FileKeys#forget}.
     * {@link OpenedFile#isForgotten} tells whether an outage or a fallback prekey has put that off.
     */
    public SignedFiles forgetting() {
        return new SignedFiles(user, transfer, from, true);
    }

    /** Lets an output replace any file. Otherwise it replaces only an empty or public one, or one that holds the result. */
    public SignedFiles replacing() {
        return new SignedFiles(user, new FileTransfer(transfer.progress(), true), from, forgetting);
    }

    /** Tells the listener the size of each piece that is read. */
    public SignedFiles withProgress(LongConsumer listener) {
        Arguments.required(listener, "listener");
        return new SignedFiles(user, new FileTransfer(listener, transfer.replacing()), from, forgetting);
    }

    /** The keys that opening has kept. */
    public FileKeys keys() {
        return new FileKeys(user);
    }

    /**
     * Encrypts and signs a file, and sends its key to every device of the recipients. They must open it, or receive that
     * key, before {@link SharedKey#expiresAt}. The sender's wallet keeps no key.
     */
    public SharedKey seal(Path file, Path sealed, List<VerifiedUser> recipients) throws IOException {
        return seal(file, sealed, recipients, SendOptions.of(""));
    }

    /** The options' context, of up to 883 bytes, becomes {@link OpenedFile#context}. */
    public SharedKey seal(Path file, Path sealed, List<VerifiedUser> recipients, SendOptions options)
            throws IOException {
        Arguments.required(file, "file");
        Arguments.required(sealed, "sealed");
        Arguments.required(recipients, "recipients");
        Arguments.required(options, "options");
        transfer.overwrite().check(sealed);
        return transfer.call(file, sealed, (in, out) -> write(in, out, recipients, options));
    }

    public SharedKey seal(InputStream content, OutputStream sealed, List<VerifiedUser> recipients) throws IOException {
        return seal(content, sealed, recipients, SendOptions.of(""));
    }

    public SharedKey seal(InputStream content, OutputStream sealed, List<VerifiedUser> recipients, SendOptions options)
            throws IOException {
        Arguments.required(content, "content");
        Arguments.required(sealed, "sealed");
        Arguments.required(recipients, "recipients");
        Arguments.required(options, "options");
        return transfer.call(content, sealed, (in, out) -> write(in, out, recipients, options));
    }

    /**
     * Verifies a file and its sender, and writes the content with mode 0600. The first time, it receives the key, keeps
     * it in the wallet and acknowledges it. After that it needs no service. It can be repeated after any failure, and run
     * by several replicas at once.
     *
     * @throws RefusedException with {@code wrong-sender} for an anonymous file too
     */
    public OpenedFile open(Path sealed, Path file) throws IOException {
        Arguments.required(sealed, "sealed");
        Arguments.required(file, "file");
        return open(sealed, file, false).orElseThrow();
    }

    public OpenedFile open(InputStream sealed, OutputStream content) throws IOException {
        Arguments.required(sealed, "sealed");
        Arguments.required(content, "content");
        if (forgetting) {
            throw cannotForget();
        }
        return transfer.call(sealed, content, opening(false)::read).finish().orElseThrow();
    }

    /** As {@link #open(Path, Path)}, but it also opens what {@link SealedFiles} sealed, unless a sender is expected. The result is then empty. */
    public Optional<OpenedFile> openEvenIfAnonymous(Path sealed, Path file) throws IOException {
        Arguments.required(sealed, "sealed");
        Arguments.required(file, "file");
        return open(sealed, file, from.isEmpty());
    }

    private Optional<OpenedFile> open(Path sealed, Path file, boolean anonymousToo) throws IOException {
        if (forgetting && StreamFile.is(file)) {
            throw cannotForget();
        }
        return transfer.call(sealed, file, opening(anonymousToo)::read).finish();
    }

    private FileOpener opening(boolean anonymousToo) {
        return new FileOpener(user, from, forgetting, anonymousToo);
    }

    private SharedKey write(
            InputStream content, AtomicOutput.Draft out, List<VerifiedUser> recipients, SendOptions options)
            throws IOException {
        FileContext.requireFits(options.context);
        var writer = new SignedFileWriter(content, user.user().identityKey(), out);
        SharedKey sent =
                user.send(recipients, options.withContext(new FileContext(writer.digest(), options.context).text()));
        // Sending may have renewed the wallet, so the envelope says which identity signs.
        UnlockedWallet sender = user.user();
        CertificateChain identity =
                sender.wallet().withSerial(sent.envelope().sender().serial());
        var statement = FileStatement.of(
                writer.digest(),
                sent.envelope(),
                sent.peers().stream()
                        .map(peer -> new FileStatement.Recipient(peer.subject(), peer.userId()))
                        .toList());
        out.overwriteStart(writer.finish(statement, identity.chain(), sender.keyOf(identity), sent.key()));
        return sent;
    }

    private static RefusedException cannotForget() {
        return Arguments.invalid("a stream's reader may never store the content, which would then be lost with its key;"
                + " write it to a file, or forget the key afterwards");
    }
}
