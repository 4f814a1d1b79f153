package io.pqtrust.cli.trust;

import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.file.PkiFile;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Option;

/** The private keys that sign a trust list. */
final class GovernanceKeys {
    @Option(
            names = "--key",
            paramLabel = "FILE",
            description = "A governance private key (PQTRUST_GOVERNANCE_KEY). Repeatable.")
    List<Path> files = List.of();

    List<PrivateKey> given(Context context) {
        return read(files, context);
    }

    List<PrivateKey> givenOrUsual(Context context) {
        List<Path> usual =
                context.setting("PQTRUST_GOVERNANCE_KEY").map(Path::of).stream().toList();
        return read(files.isEmpty() ? usual : files, context);
    }

    private static List<PrivateKey> read(List<Path> files, Context context) {
        return files.stream()
                .map(file -> InputFile.read(file, context.passwords(), PkiFile::privateKey))
                .toList();
    }
}
