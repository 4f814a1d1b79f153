package io.pqtrust.cli.command;

import picocli.CommandLine.Option;

/** The option that allows an unencrypted wallet. */
public final class NoPasswordOption {
    @Option(names = "--no-password", description = "Insecure: store the wallet's keys unencrypted.")
    public boolean given;

    public void apply(Context context) {
        if (given) {
            context.passwords().allowUnencrypted();
        }
    }
}
