package io.pqtrust.cli;

import picocli.CommandLine.Option;

/** The choice between a wallet's two keys. */
final class WhichKey {
    @Option(names = "--identity", required = true, description = "The identity's. Give this or --kem.")
    boolean identity;

    @Option(names = "--kem", required = true, description = "The KEM's.")
    boolean kem;
}
