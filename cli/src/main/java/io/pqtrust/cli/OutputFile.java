package io.pqtrust.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.pqtrust.client.PrivateFile;
import io.pqtrust.client.Wallets;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A file that a command will write. It is tried before anything is sent, and touched only once there is a result. */
final class OutputFile {
    private final Path named;
    private final Path target;

    private OutputFile(Path named, Path target) {
        this.named = named;
        this.target = target;
    }

    static OutputFile check(Path file, Wallets wallets) {
        if (Files.isDirectory(file)) {
            throw unwritable(file, "it is a directory");
        }
        try {
            if (Files.exists(file) && !Files.isWritable(file)) {
                throw new AccessDeniedException(file.toString());
            }
            if (isStream(file)) {
                return new OutputFile(file, file);
            }
            Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
            Path directory = requireNonNull(target.getParent());
            if (Files.exists(wallets.directory()) && Files.isSameFile(directory, wallets.directory())) {
                throw unwritable(file, "that directory is for wallets alone");
            }
            // Only trying shows whether the file system takes the name, and has room.
            Path trial = Files.exists(target)
                    ? Files.createTempFile(directory, ".pqtrust", ".tmp")
                    : Files.createFile(target);
            try {
                Files.write(trial, new byte[1]);
            } finally {
                Files.delete(trial);
            }
            return new OutputFile(file, target);
        } catch (IOException e) {
            throw unwritable(file, PrivateFile.reason(e));
        }
    }

    /** Writes with mode 0600, whatever mode an earlier file had. */
    void writeSecret(byte[] content) {
        try {
            if (isStream(target)) {
                Files.write(target, content, StandardOpenOption.WRITE);
            } else {
                PrivateFile.replace(target, content);
            }
        } catch (IOException e) {
            throw unwritable(named, PrivateFile.reason(e));
        }
    }

    void writePublic(String text) {
        writePublic(text.getBytes(UTF_8));
    }

    void writePublic(byte[] content) {
        try {
            Files.write(target, content);
        } catch (IOException e) {
            throw unwritable(named, PrivateFile.reason(e));
        }
    }

    /** A pipe or a device, which is written to and never replaced. */
    private static boolean isStream(Path file) {
        return Files.exists(file) && !Files.isRegularFile(file);
    }

    private static Failure unwritable(Path file, String reason) {
        return new Failure(Exit.USAGE, "unwritable-file", "cannot write " + file + ": " + reason, null);
    }

    @Override
    public String toString() {
        return named.toString();
    }
}
