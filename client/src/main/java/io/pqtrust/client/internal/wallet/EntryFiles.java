package io.pqtrust.client.internal.wallet;

import static java.util.Objects.requireNonNull;

import io.pqtrust.client.internal.AtomicOutput;
import io.pqtrust.client.internal.FileModes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Files that other processes may create or erase at any moment. */
public final class EntryFiles {
    private EntryFiles() {}

    public static List<Path> in(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        } catch (NoSuchFileException noneMadeYet) {
            return List.of();
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    public static Optional<byte[]> read(Path file) throws IOException {
        try {
            // If it was erased meanwhile, these may be the zeros.
            return Optional.of(Files.readAllBytes(file)).filter(content -> Files.exists(file));
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        }
    }

    /** Writes a whole file with mode 0600, unless its name is taken. */
    public static boolean create(Path file, byte[] content) throws IOException {
        Path folder = requireNonNull(file.getParent());
        FileModes.createDirectories(folder);
        Path draft = Files.createTempFile(folder, ".pqtrust", ".tmp", FileModes.mode(folder, "rw-------"));
        try {
            Files.write(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            try {
                Files.createLink(file, draft);
            } catch (FileSystemException | UnsupportedOperationException takenOrNoLinks) {
                Files.move(draft, file);
            }
        } catch (FileAlreadyExistsException taken) {
            return false;
        } finally {
            Files.deleteIfExists(draft);
        }
        AtomicOutput.sync(folder);
        return true;
    }

    /** Unlinks the file before overwriting it, so that a crash leaves all of it or none. */
    public static void erase(Path file) throws IOException {
        try (FileChannel content = FileChannel.open(file, StandardOpenOption.WRITE)) {
            Files.delete(file);
            content.write(ByteBuffer.allocate(Math.toIntExact(content.size())), 0);
            content.force(true);
            AtomicOutput.sync(requireNonNull(file.getParent()));
        } catch (NoSuchFileException gone) {
            // Deleted before.
        }
    }
}
