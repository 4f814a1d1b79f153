package io.pqtrust.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.pqtrust.client.PrivateFile;
import io.pqtrust.client.Wallets;
import io.pqtrust.client.internal.FileFailures;
import io.pqtrust.client.internal.StreamFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file that a command will write. It is tried before anything is sent, and touched only once there is a result. */
public final class OutputFile {
    private final Path named;
    private final Path target;
    private final boolean stream;

    private OutputFile(Path named, Path target, boolean stream) {
        this.named = named;
        this.target = target;
        this.stream = stream;
    }

    /** If the file is one of the command's own standard streams, the command says nothing more on it. */
    public static OutputFile check(Path file, Context context) {
        Wallets wallets = context.wallets();
        if (Files.isDirectory(file)) {
            throw unwritable(file, "it is a directory");
        }
        try {
            if (Files.exists(file) && !Files.isWritable(file)) {
                throw new AccessDeniedException(file.toString());
            }
            if (StreamFile.is(file)) {
                StreamFile.requireWritable(file);
                context.output().keepOff(isSame(file, "/dev/stdout"), isSame(file, "/dev/stderr"));
                return new OutputFile(file, file, true);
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
            return new OutputFile(file, target, false);
        } catch (IOException e) {
            throw unwritable(file, FileFailures.reason(e));
        }
    }

    /** The same for an option that may be left out. */
    public static Optional<OutputFile> checkIfGiven(@Nullable Path file, Context context) {
        return Optional.ofNullable(file).map(path -> check(path, context));
    }

    /** Whether what is written is only passed on, with no promise that it is stored. */
    boolean isStream() {
        return stream;
    }

    /** Writes with mode 0600, whatever mode an earlier file had. A stream keeps its own. */
    void writeSecret(byte[] content) {
        try {
            if (stream) {
                append(content);
            } else {
                PrivateFile.replace(target, content);
            }
        } catch (IOException e) {
            throw unwritable(named, FileFailures.reason(e));
        }
    }

    public void writePublic(String text) {
        writePublic(text.getBytes(UTF_8));
    }

    public void writePublic(byte[] content) {
        try {
            if (stream) {
                append(content);
            } else {
                Files.write(target, content);
            }
        } catch (IOException e) {
            throw unwritable(named, FileFailures.reason(e));
        }
    }

    private void append(byte[] content) throws IOException {
        try (OutputStream out = StreamFile.open(target)) {
            out.write(content);
        }
    }

    private static boolean isSame(Path file, String standard) throws IOException {
        return Files.exists(Path.of(standard)) && Files.isSameFile(file, Path.of(standard));
    }

    private static Failure unwritable(Path file, String reason) {
        return new Failure(Exit.USAGE, "unwritable-file", "cannot write " + file + ": " + reason, null);
    }

    @Override
    public String toString() {
        return named.toString();
    }
}
