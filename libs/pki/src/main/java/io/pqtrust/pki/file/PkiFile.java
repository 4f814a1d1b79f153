package io.pqtrust.pki.file;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Asn1Limits;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.x509.Bundle;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.RevocationList;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A file of certificates, a request, keys or CRLs, however it was saved. Asking for what it does not hold is refused
 * with the name of what it does. Not for use by several threads.
 */
public final class PkiFile {
    public static final int MAX_BYTES = 16 << 20;
    public static final int MAX_ITEMS = 1000;

    private final byte[] content;
    private final @Nullable DecryptionContext context;
    private final IdentityHashMap<FileItem, List<FileItem>> opened = new IdentityHashMap<>();
    private @Nullable List<FileItem> parts;

    /** Without a source of passwords, no password hash is ever run. */
    private PkiFile(byte[] content, @Nullable PasswordSource passwords) {
        if (content.length > MAX_BYTES) {
            throw new ProblemException(ProblemCode.TOO_LARGE, "the file is larger than " + (MAX_BYTES >> 20) + " MiB");
        }
        this.content = content.clone();
        this.context = passwords == null ? null : new DecryptionContext(passwords);
    }

    /** Refuses whatever is encrypted without running a password hash, so a service can read a caller's file. */
    public static PkiFile of(byte[] content) {
        Arguments.required(content, "content");
        return new PkiFile(content, null);
    }

    public static PkiFile of(byte[] content, PasswordSource passwords) {
        Arguments.required(content, "content");
        Arguments.required(passwords, "passwords");
        return new PkiFile(content, passwords);
    }

    /**
     * A file's content, which may come from a pipe or a device, so its stated size says nothing.
     *
     * @throws IOException also if it has more than {@link #MAX_BYTES}
     */
    public static byte[] bytesOf(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(MAX_BYTES);
            if (in.read() >= 0) {
                throw new IOException("it is larger than " + (MAX_BYTES >> 20) + " MiB");
            }
            return content;
        }
    }

    public boolean holds(FileKind kind) {
        return !all(kind, "file").isEmpty();
    }

    /** Counts the items without decoding them, so that a limit can be applied first. What is encrypted is decrypted. */
    public int count(FileKind kind) {
        return all(kind, "file").size();
    }

    /** Whether a password guards any private key in the file. */
    public boolean hasEncryptedKey() {
        return parts("file").stream()
                .anyMatch(part -> part instanceof FileItem.Locked locked
                        && locked.mayHold().equals(Set.of(FileKind.PRIVATE_KEY)));
    }

    /** The refusal for a file that holds nothing of use. */
    public ProblemException wrongKind(String wanted) {
        String found =
                parts("file").stream().map(FileItem::description).distinct().collect(Collectors.joining(" and "));
        return new ProblemException(ProblemCode.WRONG_KIND_OF_FILE, "this is " + found + ", not " + wanted);
    }

    public CertificateRequest request() {
        return CertificateRequest.decode(one(FileKind.REQUEST));
    }

    public List<CertificateRequest> requests() {
        return some(FileKind.REQUEST, CertificateRequest::decode);
    }

    /** Every certificate, in the file's order. There is at least one. */
    public List<Certificate> certificates() {
        return some(FileKind.CERTIFICATE, Certificate::decodeWithAnySerial);
    }

    /** The certificates that can be used, since a store of roots should not fail for one odd member. At least one. */
    public List<Certificate> usableCertificates() {
        List<Certificate> usable = new ArrayList<>();
        for (byte[] der : some(FileKind.CERTIFICATE)) {
            Problems.refusal(() -> usable.add(Certificate.decodeWithAnySerial(der)));
        }
        return usable.isEmpty() ? certificates() : usable;
    }

    /** The file's one leaf, then each issuer as far as the file has them. No signature is vouched for. */
    public List<Certificate> chain() {
        return Bundle.of(certificates()).chain();
    }

    public PrivateKey privateKey() {
        return PrivateKey.decode(Secret.of(one(FileKind.PRIVATE_KEY)));
    }

    public List<PrivateKey> privateKeys() {
        return some(FileKind.PRIVATE_KEY, der -> PrivateKey.decode(Secret.of(der)));
    }

    public List<PublicKey> publicKeys() {
        return some(FileKind.PUBLIC_KEY, PublicKey::decode);
    }

    public List<RevocationList> revocationLists() {
        return some(FileKind.CRL, RevocationList::decode);
    }

    /** The content of each PEM block with this label. */
    public List<byte[]> labelled(String label) {
        return BlockReader.blocks(content, "file").stream()
                .filter(block -> block.label().equals(label))
                .map(block -> block.bytes().toByteArray())
                .toList();
    }

    private <T> List<T> some(FileKind kind, Function<byte[], T> decoder) {
        return some(kind).stream().map(decoder).toList();
    }

    private byte[] one(FileKind kind) {
        List<byte[]> found = some(kind);
        if (found.size() > 1) {
            throw new ProblemException(
                    ProblemCode.MALFORMED_FILE,
                    "the file holds " + found.size() + " " + kind + "s; give one at a time");
        }
        return found.get(0);
    }

    /** The items of that kind. If there is none, the refusal says what the file is instead. */
    private List<byte[]> some(FileKind kind) {
        List<byte[]> found = all(kind, kind.toString());
        if (found.isEmpty()) {
            throw wrongKind("a " + kind);
        }
        return found;
    }

    static void requireItemLimit(int items) {
        if (items > MAX_ITEMS) {
            throw new ProblemException(
                    ProblemCode.TOO_LARGE, "the file holds more than " + MAX_ITEMS + " items; split it");
        }
    }

    private List<byte[]> all(FileKind kind, String noun) {
        List<ByteString> found = new ArrayList<>();
        collect(parts(noun), kind, found);
        return found.stream().map(ByteString::toByteArray).toList();
    }

    private void collect(List<FileItem> from, FileKind kind, List<ByteString> found) {
        for (FileItem part : from) {
            if (part instanceof FileItem.Plain plain && plain.kind() == kind) {
                found.add(plain.encoding());
                requireItemLimit(found.size());
            } else if (part instanceof FileItem.Locked locked
                    && locked.mayHold().contains(kind)) {
                collect(opened.computeIfAbsent(locked, same -> open(locked)), kind, found);
            }
        }
    }

    private List<FileItem> open(FileItem.Locked locked) {
        DecryptionContext keys = context;
        if (keys == null) {
            throw DecryptionContext.passwordNeeded(locked.description());
        }
        return FileErrors.reading("encrypted content", () -> locked.opener().open(keys));
    }

    private List<FileItem> parts(String noun) {
        if (parts == null) {
            List<FileItem> found = new ArrayList<>();
            var limits = new Asn1Limits();
            for (Block block : BlockReader.blocks(content, noun)) {
                found.addAll(StructureDetector.parts(block, noun, limits));
                requireItemLimit(found.size());
            }
            parts = found;
        }
        return parts;
    }
}
