package io.pqtrust.cli.audit;

import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Service;
import io.pqtrust.client.ledger.Ledger;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the commands that compare a CA with the ledger. */
final class LedgerAuditOptions {
    @Option(
            names = "--ledger-token-file",
            paramLabel = "FILE",
            description = "Holds a token for ledger-adapter, in place of PQTRUST_LEDGER_TOKEN.")
    @Nullable
    Path tokenFile;

    @Option(
            names = "--restored-at",
            paramLabel = "TIME",
            description = "When the CA last recovered from a backup. What that lost is then a warning.")
    Instant restoredAt = Instant.EPOCH;

    <T> T read(Context context, Function<Ledger, T> reader) {
        // --token-file holds the CA's token here, so it does not replace the ledger's own.
        Optional<String> token = Optional.ofNullable(tokenFile)
                .map(InputFile::text)
                .or(() -> context.setting(Service.LEDGER.tokenVariable()));
        if (token.isEmpty()) {
            return reader.apply(context.client().ledger());
        }
        try (PqTrust other =
                context.settings().token(Service.LEDGER, token.get()).build()) {
            return reader.apply(other.ledger());
        }
    }
}
