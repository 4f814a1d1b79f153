package io.pqtrust.cli.command;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.client.internal.FileFailures;
import io.pqtrust.pki.attest.DocumentDigest;
import io.pqtrust.pki.file.FileText;
import io.pqtrust.pki.file.PkiFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads the small files that commands are given. A failure names the file. */
public final class InputFile {
    private InputFile() {}

    /** For content that is taken as it is, and has a limit of its own. */
    public static byte[] read(Path file, int maxBytes, String wayOut) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(maxBytes + 1);
            if (content.length > maxBytes) {
                throw new Failure(
                        Exit.USAGE,
                        ProblemCode.TOO_LARGE.text(),
                        file + " has more than " + maxBytes + " bytes; " + wayOut);
            }
            return content;
        } catch (IOException e) {
            throw unreadable(file, FileFailures.reason(e));
        }
    }

    public static DocumentDigest digest(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return DocumentDigest.of(in);
        } catch (IOException e) {
            throw unreadable(file, FileFailures.reason(e));
        }
    }

    public static byte[] read(Path file) {
        try {
            return PkiFile.bytesOf(file);
        } catch (IOException e) {
            throw unreadable(file, FileFailures.reason(e));
        }
    }

    public static String text(Path file) {
        return FileText.decode(read(file));
    }

    public static boolean isSame(Path file, Path other) {
        try {
            return Files.exists(other) && Files.isSameFile(file, other);
        } catch (IOException e) {
            throw unreadable(file, FileFailures.reason(e));
        }
    }

    public static <T> T read(Path file, Function<PkiFile, T> part) {
        return naming(file, () -> part.apply(PkiFile.of(read(file))));
    }

    /** Also opens what is encrypted, if the part needs it. */
    public static <T> T read(Path file, Passwords passwords, Function<PkiFile, T> part) {
        return naming(file, () -> part.apply(PkiFile.of(read(file), () -> passwords.toRead(file))));
    }

    private static <T> T naming(Path file, Supplier<T> reader) {
        try {
            return reader.get();
        } catch (ProblemException e) {
            Exit exit = e.problemCode() == ProblemCode.WRONG_PASSWORD ? Exit.REFUSED : Exit.USAGE;
            var failure = new Failure(exit, e.code(), file + ": " + e.detail(), e);
            throw e.problemCode() == ProblemCode.PASSWORD_NEEDED ? failure.noting("set " + Passwords.KEY) : failure;
        }
    }

    public static Failure unreadable(Path file, String reason) {
        return new Failure(Exit.USAGE, "unreadable-file", "cannot read " + file + ": " + reason);
    }
}
