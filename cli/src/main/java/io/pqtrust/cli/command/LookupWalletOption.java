package io.pqtrust.cli.command;

import io.pqtrust.client.Directory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Who looks other users up, in a command that signs nothing. */
public final class LookupWalletOption {
    @Option(
            names = "--as",
            paramLabel = "NAME",
            description = "The wallet that asks kex-service (default: the operator's token).")
    public @Nullable String wallet;

    public Directory directory(Context context) {
        return wallet == null
                ? context.client().directory()
                : WalletOption.open(wallet, context).directory();
    }
}
