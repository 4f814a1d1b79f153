package io.pqtrust.tls;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A certificate, key or trust file cannot be used. The message names the file and the cause. */
public final class TlsFileException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    TlsFileException(Path file, String problem, @Nullable Throwable cause) {
        super(file + " " + problem, cause);
    }
}
