package io.pqtrust.cli.exchange;

import java.nio.file.Path;
import picocli.CommandLine.Option;

/** Where an exchanged key goes, whether a wallet or kex-service holds the private keys. */
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class KeyOutputOption {
    @Option(names = "--key-out", required = true, paramLabel = "FILE", description = "Gets the key's 32 bytes.")
    Path path;
}
