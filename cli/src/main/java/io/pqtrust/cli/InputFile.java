package io.pqtrust.cli;

import io.pqtrust.api.ProblemException;
import io.pqtrust.client.PrivateFile;
import io.pqtrust.pki.x509.PkiFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;

/** Reads the small files that commands are given. A failure names the file. */
final class InputFile {
    private static final int MAX_MEBIBYTES = 16;

    private InputFile() {}

    static byte[] read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(MAX_MEBIBYTES << 20);
            if (in.read() >= 0) {
                throw unreadable(file, "it is larger than " + MAX_MEBIBYTES + " MiB");
            }
            return content;
        } catch (IOException e) {
            throw unreadable(file, PrivateFile.reason(e));
        }
    }

    static <T> T read(Path file, Function<PkiFile, T> part) {
        try {
            return part.apply(PkiFile.of(read(file)));
        } catch (ProblemException e) {
            throw new Failure(Exit.USAGE, e.code().text(), file + ": " + e.detail(), e);
        }
    }

    static Failure unreadable(Path file, String reason) {
        return new Failure(Exit.USAGE, "unreadable-file", "cannot read " + file + ": " + reason, null);
    }
}
