package io.pqtrust.cli.command;

import picocli.CommandLine.Option;

/** The choice between a wallet's two keys. */
public final class WalletKeyOption {
    @Option(names = "--identity", required = true, description = "The identity's. Give this or --kem.")
    public boolean identity;

    @Option(names = "--kem", required = true, description = "The KEM's.")
    boolean kem;
}
