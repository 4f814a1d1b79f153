package io.pqtrust.client;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemException;
import io.pqtrust.client.internal.AtomicOutput;
import io.pqtrust.client.internal.Overwrite;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.cms.CmsReader;
import io.pqtrust.pki.cms.CmsWriter;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.LongConsumer;

/**
 * Encrypts files for users, as CMS that other tools open too, in constant memory.
 *
 * <p>A sealed file <b>does not show who sealed it</b>, since anyone can seal one for a certificate. It has <b>no forward
 * secrecy</b>: whoever later gets a recipient's KEM key can open it. A key from {@link Session} has both properties.
 *
 * <p>An output replaces only an empty file, one of public content such as certificates, or one that holds the result
 * already. Any other gives a {@link java.nio.file.FileAlreadyExistsException}, unless the options have {@link
 * StandardCopyOption#REPLACE_EXISTING}.
 *
 * <p>A file that cannot be read or written is an {@link IOException}, and every other failure a {@link
 * PqTrustException}. No method closes a stream that it is given.
 */
public final class SealedFiles {
    private SealedFiles() {}

    public static void seal(Path file, Path sealed, List<VerifiedUser> recipients) throws IOException {
        seal(file, sealed, recipients, bytes -> {});
    }

    /** Writes {@code sealed} only once it is whole. {@code progress} is told the size of each piece that is read. */
    public static void seal(Path file, Path sealed, List<VerifiedUser> recipients, LongConsumer progress)
            throws IOException {
        seal(file, sealed, recipients, progress, new CopyOption[0]);
    }

    public static void seal(
            Path file, Path sealed, List<VerifiedUser> recipients, LongConsumer progress, CopyOption... options)
            throws IOException {
        List<Certificate> kems = kems(recipients);
        // Some files that the system makes up as they are read claim to be empty.
        OptionalLong length = Files.isRegularFile(file) && Files.size(file) > 0
                ? OptionalLong.of(Files.size(file))
                : OptionalLong.empty();
        transform(file, sealed, options, progress, (in, out) -> CmsWriter.seal(in, length, kems, out));
    }

    public static void seal(InputStream content, OutputStream sealed, List<VerifiedUser> recipients)
            throws IOException {
        List<Certificate> kems = kems(recipients);
        run((in, out) -> CmsWriter.seal(in, OptionalLong.empty(), kems, out), content, sealed, bytes -> {});
    }

    public static void open(Path sealed, Path file, UnlockedWallet recipient) throws IOException {
        open(sealed, file, recipient, bytes -> {});
    }

    /** Needs no service. {@code file} is written, with mode 0600, only once all the content has been authenticated. */
    public static void open(Path sealed, Path file, UnlockedWallet recipient, LongConsumer progress)
            throws IOException {
        open(sealed, file, recipient, progress, new CopyOption[0]);
    }

    public static void open(
            Path sealed, Path file, UnlockedWallet recipient, LongConsumer progress, CopyOption... options)
            throws IOException {
        transform(sealed, file, options, progress, opening(recipient));
    }

    /** Holds the content back in a nameless temporary file, and writes it only once all of it has been authenticated. */
    public static void open(InputStream sealed, OutputStream content, UnlockedWallet recipient) throws IOException {
        AtomicOutput.toStream(content, out -> run(opening(recipient), sealed, out, bytes -> {}));
    }

    /** For something small, whose content is never to touch a disk. */
    static ByteString open(byte[] sealed, UnlockedWallet recipient) {
        ByteString.Output content = ByteString.newOutput();
        try {
            run(opening(recipient), new ByteArrayInputStream(sealed), content, bytes -> {});
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return content.toByteString();
    }

    private interface Step {
        void run(InputStream in, OutputStream out) throws IOException;
    }

    private static List<Certificate> kems(List<VerifiedUser> recipients) {
        return recipients.stream()
                .flatMap(user -> user.recipients().stream())
                .map(Registration::certificate)
                .toList();
    }

    private static Step opening(UnlockedWallet recipient) {
        Map<Certificate, PrivateKey> keys = new LinkedHashMap<>();
        recipient.wallet().kems().forEach(kem -> keys.put(kem.certificate(), recipient.keyOf(kem)));
        return (in, out) -> CmsReader.open(in, keys, out);
    }

    private static void transform(Path from, Path to, CopyOption[] options, LongConsumer progress, Step step)
            throws IOException {
        Overwrite overwrite =
                List.of(options).contains(StandardCopyOption.REPLACE_EXISTING) ? Overwrite.ANYTHING : Overwrite.PUBLIC;
        try (InputStream in = Files.newInputStream(from)) {
            if (Files.isRegularFile(to) && Files.isSameFile(from, to)) {
                throw new IOException("the result would replace its own input");
            }
            AtomicOutput.toFile(to, overwrite, out -> run(step, in, out, progress));
        }
    }

    private static void run(Step step, InputStream in, OutputStream out, LongConsumer progress) throws IOException {
        var buffered = new BufferedOutputStream(out);
        try {
            step.run(new Counted(in, progress), buffered);
        } catch (ProblemException e) {
            throw new RefusedException(e.code(), e.detail(), e);
        }
        buffered.flush();
    }

    /** Passes on reading alone: the stream stays open, and a pipe is never asked how much it holds. */
    private static final class Counted extends InputStream {
        private final InputStream in;
        private final LongConsumer progress;

        Counted(InputStream in, LongConsumer progress) {
            this.in = in;
            this.progress = progress;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = in.read(bytes, offset, length);
            progress.accept(Math.max(count, 0));
            return count;
        }
    }
}
