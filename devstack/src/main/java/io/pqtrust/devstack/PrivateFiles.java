package io.pqtrust.devstack;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.crypto.Randomness;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Files that only their owner can read, and that neither a reader nor a crash ever sees half-written. */
public final class PrivateFiles {
    private PrivateFiles() {}

    /** Creates the directory and any missing parents, with mode 0700. */
    public static Path directory(Path dir) {
        try {
            return Files.createDirectories(
                    dir, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            throw new DevStackException("cannot create the directory " + dir + ": " + e, e);
        }
    }

    /** Replaces the file in one step, with mode 0600. */
    public static void write(Path file, String content) {
        Path dir = directory(Objects.requireNonNull(file.toAbsolutePath().getParent()));
        try {
            Path draft = Files.createTempFile(dir, ".", ".tmp");
            Files.writeString(draft, content, UTF_8, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            try (FileChannel entries = FileChannel.open(dir)) {
                entries.force(true);
            }
        } catch (IOException e) {
            throw new DevStackException("cannot write " + file + ": " + e, e);
        }
    }

    public static String read(Path file) {
        try {
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw new DevStackException("cannot read " + file + ": " + e, e);
        }
    }

    /** The file's content, which is generated and stored on first use. */
    public static String readOrCreate(Path file, Supplier<String> generator) {
        if (!Files.exists(file)) {
            write(file, generator.get() + "\n");
        }
        return read(file);
    }

    public static String randomHex(int bytes) {
        return HexFormat.of().formatHex(Randomness.bytes(bytes));
    }

    /** Removes a file, or a directory with all it holds, if it exists. Links are not followed. */
    public static void delete(Path path) {
        if (!Files.exists(path)) {
            return;
        }
        try (Stream<Path> tree = Files.walk(path)) {
            for (Path entry : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(entry);
            }
        } catch (IOException e) {
            throw new DevStackException("cannot remove " + path + ": " + e, e);
        }
    }
}
