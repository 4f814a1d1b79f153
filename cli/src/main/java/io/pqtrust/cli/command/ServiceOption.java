package io.pqtrust.cli.command;

import io.pqtrust.client.Service;
import picocli.CommandLine.Option;

/** The option of the commands that every service answers for itself. */
public final class ServiceOption {
    @Option(names = "--service", paramLabel = "SERVICE", description = "ca (the default), kex or ledger.")
    public Service service = Service.CA;
}
