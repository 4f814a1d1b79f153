package io.pqtrust.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.pqtrust.client.PrivateFile;
import io.pqtrust.client.internal.AtomicOutput;
import io.pqtrust.client.internal.FileFailures;
import io.pqtrust.client.internal.Overwrite;
import io.pqtrust.client.internal.StreamFile;
import io.pqtrust.crypto.Secret;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A file that a command will write. It is tried before anything is sent, and touched only once there is a result.
 * Without {@code --force} it replaces only an empty or public file, which is judged both times.
 */
public final class OutputFile {
    public static final String EXISTS = "file-exists";

    private final Path named;
    private final Path target;
    private final boolean stream;
    private final Overwrite overwrite;

    private OutputFile(Path named, Path target, boolean stream, Overwrite overwrite) {
        this.named = named;
        this.target = target;
        this.stream = stream;
        this.overwrite = overwrite;
    }

    /** If the file is one of the command's own standard streams, the command says nothing more on it. */
    public static OutputFile check(Path file, Context context) {
        return checkRevisable(file, context, _ -> false);
    }

    /**
     * For a command that can replace one more kind of file without a loss. The test sees an existing file's content once,
     * and the write is refused if that has changed since.
     */
    public static OutputFile checkRevisable(Path file, Context context, Predicate<byte[]> revisable) {
        List<byte[]> seen = new ArrayList<>();
        Path target =
                checkedPath(file, context, rule(context).or(content -> revisable.test(content) && seen.add(content)));
        return at(file, target, rule(context).or(content -> seen.stream().anyMatch(it -> Arrays.equals(it, content))));
    }

    /** For a received key. The file may hold a key already, but only writing that same key then succeeds. */
    public static OutputFile checkForReceivedKey(Path file, Context context) {
        return at(
                file,
                checkedPath(file, context, rule(context).or(key -> key.length == Secret.KEY_BYTES)),
                rule(context));
    }

    private static Overwrite rule(Context context) {
        return context.options().force ? Overwrite.ANYTHING : Overwrite.PUBLIC;
    }

    private static OutputFile at(Path file, @Nullable Path target, Overwrite overwrite) {
        return new OutputFile(file, target == null ? file : target, target == null, overwrite);
    }

    /** Returns the file's real path, or null for a stream. */
    private static @Nullable Path checkedPath(Path file, Context context, Overwrite overwrite) {
        Path wallets = context.wallets().directory();
        if (Files.isDirectory(file)) {
            throw unwritable(file, "it is a directory");
        }
        try {
            if (Files.exists(file) && !Files.isWritable(file)) {
                throw new AccessDeniedException(file.toString());
            }
            if (StreamFile.is(file)) {
                StreamFile.requireWritable(file);
                context.output().reserveForFile(isSame(file, "/dev/stdout"), isSame(file, "/dev/stderr"));
                return null;
            }
            if (Files.isSymbolicLink(file) && !Files.exists(file)) {
                throw unwritable(file, "it is a link to nothing");
            }
            Path directory = requireNonNull(file.toAbsolutePath().getParent()).toRealPath();
            Path target = Files.exists(file) ? file.toRealPath() : directory.resolve(file.getFileName());
            if (Files.exists(wallets) && target.startsWith(wallets.toRealPath())) {
                throw unwritable(file, "that directory is for wallets alone");
            }
            if (!context.outputs().add(target)) {
                throw Failure.usage(file + " is named for two outputs; give each its own file");
            }
            overwrite.check(target);
            tryWriting(target);
            return target;
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    /** Only trying shows whether the file system takes the name, and has room. The target itself is left to its writers. */
    private static void tryWriting(Path target) throws IOException {
        Path trial = Files.createTempDirectory(requireNonNull(target.getParent()), ".pqtrust");
        try {
            Files.write(trial.resolve(target.getFileName()), new byte[1]);
        } finally {
            trial.resolve(target.getFileName()).toFile().delete();
            Files.delete(trial);
        }
    }

    /** Whether what is written is only passed on, with no promise that it is stored. */
    public boolean isStream() {
        return stream;
    }

    /** What the file holds, if that could be an exchanged key. */
    public Optional<Secret> storedKey() {
        return !stream && target.toFile().length() == Secret.KEY_BYTES
                ? Optional.of(Secret.of(InputFile.read(target)))
                : Optional.empty();
    }

    /** Refuses a file that only {@code --force} replaces. */
    public void requireReplaceable() {
        try {
            overwrite.check(target);
        } catch (IOException e) {
            throw failure(named, e);
        }
    }

    /**
     * Writes with mode 0600, whatever mode an earlier file had. A stream keeps its own. The secret may have no other copy,
     * so if another writer has taken the path meanwhile, it goes into a new file beside that.
     */
    public void writeSecret(byte[] content) {
        try {
            if (stream) {
                append(content);
            } else {
                AtomicOutput.toFile(target, overwrite, out -> out.write(content));
            }
        } catch (FileAlreadyExistsException e) {
            throw new Failure(
                    Exit.USAGE,
                    EXISTS,
                    named + " holds something else, which is left as it is; the result is in " + rescue(content),
                    e);
        } catch (IOException e) {
            throw failure(named, e);
        }
    }

    /** Replaces a file that holds a key in one step. It keeps its owner, group and mode, unless anyone could read it. */
    public void reviseSecret(byte[] content) {
        try {
            AtomicOutput.revise(target, overwrite, content);
        } catch (IOException e) {
            throw failure(named, e);
        }
    }

    private Path rescue(byte[] content) {
        try {
            Path beside = Files.createTempFile(requireNonNull(target.getParent()), "pqtrust-", ".saved");
            PrivateFile.replace(beside, content);
            return beside;
        } catch (IOException e) {
            throw failure(named, e);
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
                overwrite.write(target, content);
            }
        } catch (IOException e) {
            throw failure(named, e);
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

    public static Failure failure(Path file, IOException cause) {
        return cause instanceof FileAlreadyExistsException taken
                ? new Failure(
                        Exit.USAGE,
                        EXISTS,
                        "will not replace " + file + ": " + taken.getReason() + "; name another file, or give --force",
                        cause)
                : unwritable(file, FileFailures.reason(cause));
    }

    private static Failure unwritable(Path file, String reason) {
        return new Failure(Exit.USAGE, "unwritable-file", "cannot write " + file + ": " + reason);
    }

    @Override
    public String toString() {
        return named.toString();
    }
}
