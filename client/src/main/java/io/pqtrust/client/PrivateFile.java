package io.pqtrust.client;

import static java.util.Objects.requireNonNull;

import io.pqtrust.api.Arguments;
import io.pqtrust.client.internal.AtomicOutput;
import io.pqtrust.client.internal.FileModes;
import io.pqtrust.client.internal.Overwrite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Writes files that only their owner can read, and that neither a reader nor a crash ever sees half-written. */
public final class PrivateFile {
    private PrivateFile() {}

    /**
     * Writes the file with mode 0600, and returns once it is on the disk.
     *
     * @throws java.nio.file.FileAlreadyExistsException if the file holds anything but this content or what is public, such
     *     as certificates
     */
    public static void write(Path file, byte[] content) throws IOException {
        Arguments.required(file, "file");
        Arguments.required(content, "content");
        AtomicOutput.toFile(file, Overwrite.PUBLIC, out -> out.write(content));
    }

    /** Writes the file with mode 0600, replacing whatever it holds, and returns once it is on the disk. */
    public static void replace(Path file, byte[] content) throws IOException {
        Arguments.required(file, "file");
        Arguments.required(content, "content");
        Path directory = requireNonNull(file.toAbsolutePath().getParent());
        Path draft = Files.createTempFile(directory, ".pqtrust", ".tmp", FileModes.mode(directory, "rw-------"));
        try {
            Files.write(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        AtomicOutput.sync(directory);
    }
}
