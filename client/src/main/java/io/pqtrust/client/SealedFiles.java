package io.pqtrust.client;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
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
 * Encrypts files for users anonymously, as CMS that other tools open too, in constant memory.
 *
 * <p>Such a file <b>does not show who sealed it</b>, since anyone can seal one for a certificate. It has <b>no forward
 * secrecy</b>: whoever later gets a recipient's KEM key can open it. One from {@link Session#files} has both properties.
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
        Arguments.required(file, "file");
        Arguments.required(sealed, "sealed");
        Arguments.required(recipients, "recipients");
        Arguments.required(progress, "progress");
        Arguments.required(options, "options");
        List<Certificate> kems = kems(recipients);
        // Some files that the system makes up as they are read claim to be empty.
        OptionalLong length = Files.isRegularFile(file) && Files.size(file) > 0
                ? OptionalLong.of(Files.size(file))
                : OptionalLong.empty();
        transfer(progress, options).write(file, sealed, (in, out) -> CmsWriter.seal(in, length, kems, out));
    }

    public static void seal(InputStream content, OutputStream sealed, List<VerifiedUser> recipients)
            throws IOException {
        Arguments.required(content, "content");
        Arguments.required(sealed, "sealed");
        Arguments.required(recipients, "recipients");
        var buffered = new BufferedOutputStream(sealed);
        CmsWriter.seal(content, OptionalLong.empty(), kems(recipients), buffered);
        buffered.flush();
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
        Arguments.required(sealed, "sealed");
        Arguments.required(file, "file");
        Arguments.required(recipient, "recipient");
        Arguments.required(progress, "progress");
        Arguments.required(options, "options");
        transfer(progress, options).write(sealed, file, (in, out) -> CmsReader.open(in, kemKeys(recipient), out));
    }

    /** Holds the content back in a nameless temporary file, and writes it only once all of it has been authenticated. */
    public static void open(InputStream sealed, OutputStream content, UnlockedWallet recipient) throws IOException {
        Arguments.required(sealed, "sealed");
        Arguments.required(content, "content");
        Arguments.required(recipient, "recipient");
        FileTransfer.PLAIN.write(sealed, content, (in, out) -> CmsReader.open(in, kemKeys(recipient), out));
    }

    /** For something small, whose content is never to touch a disk. */
    static ByteString open(byte[] sealed, UnlockedWallet recipient) {
        ByteString.Output content = ByteString.newOutput();
        try {
            CmsReader.open(new ByteArrayInputStream(sealed), kemKeys(recipient), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return content.toByteString();
    }

    private static List<Certificate> kems(List<VerifiedUser> recipients) {
        return recipients.stream()
                .flatMap(user -> user.recipients().stream())
                .map(Registration::certificate)
                .toList();
    }

    static Map<Certificate, PrivateKey> kemKeys(UnlockedWallet recipient) {
        Map<Certificate, PrivateKey> keys = new LinkedHashMap<>();
        recipient.wallet().kems().forEach(kem -> keys.put(kem.certificate(), recipient.keyOf(kem)));
        return keys;
    }

    private static FileTransfer transfer(LongConsumer progress, CopyOption[] options) {
        return new FileTransfer(progress, List.of(options).contains(StandardCopyOption.REPLACE_EXISTING));
    }
}
