package io.pqtrust.pki.file;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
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
import java.util.List;
import java.util.function.Function;

/**
 * A file of certificates, a request, keys or CRLs, however it was saved. Asking for what it does not hold is refused
 * with the name of what it does. Not for use by several threads.
 */
public final class PkiFile {
    public static final int MAX_BYTES = 16 << 20;
    public static final int MAX_ITEMS = 1000;

    private final FileContents contents;

    private PkiFile(FileContents contents) {
        this.contents = contents;
    }

    /** Refuses whatever is encrypted without running a password hash, so a service can read a caller's file. */
    public static PkiFile of(byte[] content) {
        return new PkiFile(new FileContents(content, null));
    }

    public static PkiFile of(byte[] content, PasswordSource passwords) {
        return new PkiFile(new FileContents(content, passwords));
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
        return !contents.all(kind).isEmpty();
    }

    /** Counts the items without decoding them, so that a limit can be applied first. What is encrypted is decrypted. */
    public int count(FileKind kind) {
        return contents.all(kind).size();
    }

    public boolean hasEncryptedKey() {
        return contents.hasEncryptedKey();
    }

    /** The refusal for a file that holds nothing of use. */
    public ProblemException wrongKind(String wanted) {
        return contents.wrongKind(wanted);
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
        for (byte[] der : contents.some(FileKind.CERTIFICATE)) {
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
        return contents.labelled(label);
    }

    private <T> List<T> some(FileKind kind, Function<byte[], T> decoder) {
        return contents.some(kind).stream().map(decoder).toList();
    }

    private byte[] one(FileKind kind) {
        List<byte[]> found = contents.some(kind);
        if (found.size() > 1) {
            throw new ProblemException(
                    ProblemCode.MALFORMED_FILE,
                    "the file holds " + found.size() + " " + kind + "s; give one at a time");
        }
        return found.get(0);
    }
}
