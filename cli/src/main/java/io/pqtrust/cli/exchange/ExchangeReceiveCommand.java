package io.pqtrust.cli.exchange;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Output;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.WalletOption;
import io.pqtrust.client.ExpectedSender;
import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.envelope.EnvelopeId;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "receive",
        description = "Verify an envelope and its sender, write its key, then delete its prekey and confirm it.",
        footer = "pqtrust exchange receive 8c41e7d20b9a4f6385d1a07c3e92b5f4 --as bob --from alice --key-out bob.key")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class ExchangeReceiveCommand implements Action {
    @Parameters(paramLabel = "ID", description = "The envelope's id.")
    private EnvelopeId id;

    @Mixin
    private final WalletOption wallet = new WalletOption();

    @Mixin
    private final ExpectedSenderOption sender = new ExpectedSenderOption();

    @Mixin
    private final KeyOutputOption keyOut = new KeyOutputOption();

    @Option(
            names = "--keep",
            description =
                    "Keep the prekey and confirm nothing, so that the envelope can be opened again. Implied if FILE is a stream.")
    private boolean keep;

    @Override
    public Exit run(Context context) {
        OutputFile file = OutputFile.checkForReceivedKey(keyOut.path, context);
        Optional<ExpectedSender> from = sender.expected(context.wallets());
        Session session = wallet.session(context);
        SharedKey received = receive(session, from, file);
        var report = KeyReport.saving(received, file);
        if (!received.isForwardSecret()) {
            context.warn("the sender had no prekey for some recipient, so this key has no forward secrecy");
        }
        if (acknowledges(file, context.output())) {
            try {
                session.acknowledge(received);
            } catch (PqTrustException e) {
                throw Failure.of(e)
                        .noting("the key is in " + file
                                + ", but is not acknowledged; the same command will finish that");
            }
        }
        return report.print("from", KeyReport.of(received.peer()), context.output());
    }

    /** Acknowledging leaves the written key as the only copy, and a stream's reader may never store it. */
    public boolean acknowledges(OutputFile file, Output output) {
        if (!keep && file.isStream()) {
            output.warn(file + " is a stream, so --keep is implied: the prekey stays and nothing is confirmed"
                    + " until you receive this envelope into a file");
            return false;
        }
        return !keep;
    }

    /** A second run finds the first run's key in the file, and perhaps the prekey gone. Another key there is not replaced. */
    private SharedKey receive(Session session, Optional<ExpectedSender> from, OutputFile file) {
        Optional<Secret> stored = file.storedKey();
        if (stored.isPresent()) {
            try {
                return from.map(expected -> session.receive(id, stored.get(), expected))
                        .orElseGet(() -> session.receive(id, stored.get()));
            } catch (RefusedException e) {
                if (!e.is(ProblemCode.UNKNOWN_KEY)) {
                    throw e;
                }
                file.requireReplaceable();
            }
        }
        return from.map(expected -> session.receive(id, expected)).orElseGet(() -> session.receive(id));
    }
}
