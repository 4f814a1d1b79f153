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
final class Contents {

    private final byte[] content;
    private final @Nullable Unlocking unlocking;
    private final IdentityHashMap<Part, List<Part>> opened = new IdentityHashMap<>();
    private @Nullable List<Part> parts;

    /** Without a source of passwords, no password hash is ever run. */
    Contents(byte[] content, @Nullable PasswordSource passwords) {
        if (content.length > PkiFile.MAX_BYTES) {
            throw new ProblemException(
                    ProblemCode.TOO_LARGE, "the file is larger than " + (PkiFile.MAX_BYTES >> 20) + " MiB");
        }
        this.content = content.clone();
        this.unlocking = passwords == null ? null : new Unlocking(passwords);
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
                .anyMatch(part ->
                        part instanceof Part.Locked locked && locked.mayHold().equals(Set.of(FileKind.PRIVATE_KEY)));
    }

    /** The content of each PEM block with this label. */
    List<byte[]> labelled(String label) {
        return Armour.blocks(content, "file").stream()
                .filter(block -> block.label().equals(label))
                .map(block -> block.bytes().toByteArray())
                .toList();
    }

    /** Says what the file is, to someone who wanted something else. */
    ProblemException wrongKind(String wanted) {
        String found = parts("file").stream().map(Part::description).distinct().collect(Collectors.joining(" and "));
        return new ProblemException(ProblemCode.WRONG_KIND_OF_FILE, "this is " + found + ", not " + wanted);
    }

    static void requireFew(int items) {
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

    private void collect(List<Part> from, FileKind kind, List<ByteString> found) {
        for (Part part : from) {
            if (part instanceof Part.Plain plain && plain.kind() == kind) {
                found.add(plain.encoding());
                requireFew(found.size());
            } else if (part instanceof Part.Locked locked && locked.mayHold().contains(kind)) {
                collect(opened.computeIfAbsent(locked, same -> open(locked)), kind, found);
            }
        }
    }

    private List<Part> open(Part.Locked locked) {
        Unlocking keys = unlocking;
        if (keys == null) {
            throw Unlocking.passwordNeeded(locked.description());
        }
        return Faults.reading("encrypted content", () -> locked.opener().open(keys));
    }

    private List<Part> parts(String noun) {
        if (parts == null) {
            List<Part> found = new ArrayList<>();
            var limits = new Asn1Limits();
            for (Block block : Armour.blocks(content, noun)) {
                found.addAll(Shapes.parts(block, noun, limits));
                requireFew(found.size());
            }
            parts = found;
        }
        return parts;
    }
}
