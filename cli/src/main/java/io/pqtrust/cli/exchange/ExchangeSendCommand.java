package io.pqtrust.cli.exchange;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.UserArgument;
import io.pqtrust.cli.command.WalletOption;
import io.pqtrust.client.SendOptions;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.pki.envelope.SealedEnvelope;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "send",
        description = "Verify the recipients, send a new key, and write it once it is anchored.",
        footer = "pqtrust exchange send --from alice --to 'O=Bank B,CN=Bob' --key-out alice.key")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class ExchangeSendCommand implements Action {
    @Option(names = "--from", required = true, paramLabel = "NAME", description = "The sender's wallet.")
    private String from;

    @Mixin
    private final SendKeyOptions sending = new SendKeyOptions();

    @Mixin
    private final KeyOutputOption keyOut = new KeyOutputOption();

    @Option(
            names = "--lifetime",
            paramLabel = "DURATION",
            description = "How long it can be received, such as 90s, 15m, 12h or 7d (default and most: 30d).")
    private Duration lifetime = SealedEnvelope.MAX_LIFETIME;

    @Override
    public Exit run(Context context) {
        SendOptions usual = SendOptions.of(sending.purpose).withLifetime(lifetime);
        SendOptions options = sending.allowsNoForwardSecrecy() ? usual.allowingNoForwardSecrecy() : usual;
        OutputFile file = OutputFile.check(keyOut.path, context);
        Session sender = WalletOption.open(from, context);
        List<VerifiedUser> recipients = sending.to.stream()
                .map(text -> UserArgument.find(text, context.wallets(), sender.directory()))
                .toList();
        SharedKey sent = NoForwardSecrecyOption.suggested(() -> sender.send(recipients, options));
        var report = KeyReport.saving(sent, file);
        KeyReport.warnOfRecipients(sent, context);
        return report.print("to", sent.peers().stream().map(KeyReport::of).toList(), context.output());
    }
}
