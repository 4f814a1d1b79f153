package io.pqtrust.cli.exchange;

import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.client.internal.FileFailures;
import java.io.IOException;
import java.nio.file.AccessMode;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The input and the output of {@code seal} or {@code open}, tried before anything is sent.
 *
 * @param size of the input, or zero for a pipe
 */
record FileArguments(Path in, Path out, long size) {
    static FileArguments check(Path in, Path out, Context context) {
        if (Files.isDirectory(in)) {
            throw InputFile.unreadable(in, "it is a directory");
        }
        try {
            in.getFileSystem().provider().checkAccess(in, AccessMode.READ);
            OutputFile.check(out, context);
            return new FileArguments(in, out, Files.size(in));
        } catch (IOException e) {
            throw InputFile.unreadable(in, FileFailures.reason(e));
        }
    }

    Failure failed(String verb, IOException cause) {
        if (cause instanceof FileAlreadyExistsException) {
            return OutputFile.failure(out, cause);
        }
        return new Failure(
                Exit.USAGE,
                "unwritable-file",
                "cannot " + verb + " " + in + " into " + out + ": " + FileFailures.reason(cause),
                cause);
    }
}
