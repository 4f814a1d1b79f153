package io.pqtrust.cli.cert;

import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.OutputFile;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** Where a certificate goes, with its issuers. */
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class ChainOutputOptions {
    @Option(
            names = {"-o", "--out"},
            required = true,
            paramLabel = "FILE",
            description = "Required. Gets the chain as PEM, leaf first.")
    private Path path;

    Path path() {
        return path;
    }

    OutputFile check(Context context) {
        return OutputFile.check(path, context);
    }
}
