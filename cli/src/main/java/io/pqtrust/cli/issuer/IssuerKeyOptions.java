package io.pqtrust.cli.issuer;

import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.TimeOptions;
import io.pqtrust.crypto.Algorithm;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options for an issuer's new key, its first or a later one. The CA chooses what is not given. */
final class IssuerKeyOptions {
    @Option(
            names = "--algorithm",
            paramLabel = "ALG",
            description = "The key's algorithm (default: as before; at first ML-DSA-65, for a root ML-DSA-87).")
    private @Nullable Algorithm algorithm;

    @Option(
            names = "--subject",
            paramLabel = "DN",
            description = "Its subject (default O=CONSORTIUM,CN=NAME; for later keys, with G2, G3... after the CN).")
    String subject = "";

    @Option(
            names = "--parent",
            paramLabel = "ISSUER",
            description = "The issuer that signs it (default: as before; at first root).")
    String parent = "";

    @Option(
            names = "--external",
            paramLabel = "FILE",
            description = "Write a request here, for an offline or existing CA to sign.")
    private @Nullable Path external;

    @Option(
            names = "--validity",
            paramLabel = "DURATION",
            converter = TimeOptions.AsText.class,
            description = "Such as 1825d (default 3652d; for a root 7305d).")
    String validity = "";

    String algorithm() {
        return algorithm == null ? "" : algorithm.name();
    }

    Optional<OutputFile> requestFile(Context context) {
        return Optional.ofNullable(external).map(file -> OutputFile.check(file, context));
    }
}
