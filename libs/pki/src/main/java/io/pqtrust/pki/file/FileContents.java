package io.pqtrust.pki.file;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Asn1Limits;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The encoded items in a file, whatever wraps them. Not for use by several threads. */
final class FileContents {

    private final byte[] content;
    private final @Nullable DecryptionContext context;
    private final IdentityHashMap<FileItem, List<FileItem>> opened = new IdentityHashMap<>();
    private @Nullable List<FileItem> parts;

    /** Without a source of passwords, no password hash is ever run. */
    FileContents(byte[] content, @Nullable PasswordSource passwords) {
        if (content.length > PkiFile.MAX_BYTES) {
            throw new ProblemException(
                    ProblemCode.TOO_LARGE, "the file is larger than " + (PkiFile.MAX_BYTES >> 20) + " MiB");
        }
        this.content = content.clone();
        this.context = passwords == null ? null : new DecryptionContext(passwords);
    }

    /** The items of that kind in the file's order. There may be none. */
    List<byte[]> all(FileKind kind) {
        return all(kind, "file");
    }

    /** The items of that kind. If there is none, the refusal says what the file is instead. */
    List<byte[]> some(FileKind kind) {
        List<byte[]> found = all(kind, kind.toString());
        if (found.isEmpty()) {
            throw wrongKind("a " + kind);
        }
        return found;
    }

    /** Whether a password guards any private key in the file. */
    boolean hasEncryptedKey() {
        return parts("file").stream()
                .anyMatch(part -> part instanceof FileItem.Locked locked
                        && locked.mayHold().equals(Set.of(FileKind.PRIVATE_KEY)));
    }

    /** The content of each PEM block with this label. */
    List<byte[]> labelled(String label) {
        return BlockReader.blocks(content, "file").stream()
                .filter(block -> block.label().equals(label))
                .map(block -> block.bytes().toByteArray())
                .toList();
    }

    /** Says what the file is, to someone who wanted something else. */
    ProblemException wrongKind(String wanted) {
        String found =
                parts("file").stream().map(FileItem::description).distinct().collect(Collectors.joining(" and "));
        return new ProblemException(ProblemCode.WRONG_KIND_OF_FILE, "this is " + found + ", not " + wanted);
    }

    static void requireItemLimit(int items) {
        if (items > PkiFile.MAX_ITEMS) {
            throw new ProblemException(
                    ProblemCode.TOO_LARGE, "the file holds more than " + PkiFile.MAX_ITEMS + " items; split it");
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
