package io.pqtrust.cli;

import io.pqtrust.client.Service;
import picocli.CommandLine.Option;

/** The option of the commands that every service answers for itself. */
final class WhichService {
    @Option(names = "--service", paramLabel = "SERVICE", description = "ca (the default), kex or ledger.")
    Service service = Service.CA;
}
