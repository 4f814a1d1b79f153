package io.pqtrust.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.client.Ledger;
import io.pqtrust.client.PqTrust;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the commands that hold a CA to what the ledger says. */
final class LedgerReading {
    @Option(
            names = "--ledger-token-file",
            paramLabel = "FILE",
            description = "Holds a token for ledger-adapter, if it needs another.")
    @Nullable
    Path tokenFile;

    @Option(
            names = "--restored-at",
            paramLabel = "TIME",
            description = "When the CA last recovered from a backup. What that lost is then a warning.")
    Instant restoredAt = Instant.EPOCH;

    <T> T read(Context context, Function<Ledger, T> reader) {
        if (tokenFile == null) {
            return reader.apply(context.client().ledger());
        }
        try (PqTrust other = context.settings()
                .token(new String(InputFile.read(tokenFile), UTF_8))
                .build()) {
            return reader.apply(other.ledger());
        }
    }
}
