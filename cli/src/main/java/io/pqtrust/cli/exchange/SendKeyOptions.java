package io.pqtrust.cli.exchange;

import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.UserArgument;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Whom a new key is for, and what for. */
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class SendKeyOptions {
    @Option(
            names = "--to",
            required = true,
            paramLabel = "SERIAL|NAME",
            description = "Repeated for a group. A recipient: " + UserArgument.MEANING)
    List<String> to;

    @Option(
            names = "--context",
            paramLabel = "TEXT",
            description = "What the key is for. It is encrypted, so only the recipients can read it.")
    String purpose = "";

    @Option(
            names = "--require-forward-secrecy",
            description = "Send nothing if a recipient has no prekey (the default).")
    boolean forwardSecrecyRequired;

    @Mixin
    final NoForwardSecrecyOption noForwardSecrecy = new NoForwardSecrecyOption();

    boolean allowsNoForwardSecrecy() {
        if (forwardSecrecyRequired && noForwardSecrecy.allowed) {
            throw Failure.usage("give either --require-forward-secrecy or --allow-no-forward-secrecy");
        }
        return noForwardSecrecy.allowed;
    }
}
