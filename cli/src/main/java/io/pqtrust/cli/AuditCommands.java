package io.pqtrust.cli;

import picocli.CommandLine.Command;

@Command(name = "audit", description = "Examine what the services have done.", subcommands = AuditLogCommand.class)
final class AuditCommands {}
