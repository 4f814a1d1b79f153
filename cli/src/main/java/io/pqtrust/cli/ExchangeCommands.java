package io.pqtrust.cli;

import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.pki.envelope.EnvelopeId;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "exchange",
        description = "Agree on a secret key with another user.",
        subcommands = {ExchangeCommands.Send.class, ExchangeCommands.Receive.class, ExchangeCommands.Inbox.class})
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class ExchangeCommands {
    @Command(name = "send", description = "Verify the recipient, send a new key, and write it once it is anchored.")
    static final class Send implements Action {
        @Option(names = "--from", required = true, paramLabel = "NAME", description = "Required. The sender's wallet.")
        String from;

        @Option(
                names = "--to",
                required = true,
                paramLabel = "SERIAL|NAME",
                description = "Required. The recipient: " + Addressee.MEANING)
        String to;

        @Option(
                names = "--key-out",
                required = true,
                paramLabel = "FILE",
                description = "Required. Gets the key's 32 bytes.")
        Path keyOut;

        @Option(
                names = "--context",
                paramLabel = "TEXT",
                description = "What the key is for. Every member can read it, for good.")
        String purpose = "";

        @Override
        public Exit run(Context context) {
            OutputFile file = OutputFile.check(keyOut, context.wallets());
            Session sender = context.client().session(from);
            VerifiedUser recipient = Addressee.find(to, context.wallets(), sender.directory());
            return deliver(sender.send(recipient.identity(), purpose), "to", file, context.output());
        }
    }

    @Command(name = "receive", description = "Verify an envelope and its sender, and write its key.")
    static final class Receive implements Action {
        @Parameters(paramLabel = "ID", description = "The envelope's id.")
        EnvelopeId id;

        @Option(names = "--as", required = true, paramLabel = "NAME", description = "Required. The recipient's wallet.")
        String as;

        @Option(
                names = "--key-out",
                required = true,
                paramLabel = "FILE",
                description = "Required. Gets the key's 32 bytes.")
        Path keyOut;

        @Override
        public Exit run(Context context) {
            OutputFile file = OutputFile.check(keyOut, context.wallets());
            return deliver(context.client().session(as).receive(id), "from", file, context.output());
        }
    }

    @Command(name = "list", description = "List the envelopes sent to a user, in ledger order.")
    static final class Inbox implements Action {
        @Option(names = "--as", required = true, paramLabel = "NAME", description = "Required. The recipient's wallet.")
        String as;

        @Override
        public Exit run(Context context) {
            List<Exchange> inbox = new ArrayList<>();
            for (Exchange exchange : context.client().session(as).inbox()) {
                inbox.add(exchange.toBuilder().clearEnvelope().build());
            }
            List<List<String>> rows = inbox.stream()
                    .map(item -> List.of(item.getId(), Text.of(item.getTime()), item.getSender(), item.getContext()))
                    .toList();
            context.output()
                    .result(
                            Fields.of("exchanges", inbox),
                            Text.table(List.of("ID", "SENT", "SENDER", "CONTEXT"), rows));
            return Exit.SUCCESS;
        }
    }

    private static Exit deliver(SharedKey shared, String direction, OutputFile file, Output output) {
        try {
            file.writeSecret(shared.key().reveal());
        } catch (Failure e) {
            throw e.noting("the key of envelope " + shared.id() + " was not saved");
        }
        List<String> lines = new ArrayList<>(
                List.of(Text.labelled("envelope", shared.id()), Text.labelled(direction, shared.peer())));
        if (!shared.context().isEmpty()) {
            lines.add(Text.labelled("context", shared.context()));
        }
        lines.add(Text.labelled("anchor", Text.of(shared.anchor())));
        lines.add(Text.labelled("key", file + ", fingerprint " + shared.fingerprint()));
        output.result(
                Fields.of("id", shared.id())
                        .and(
                                direction,
                                Fields.of("serial", shared.peer().serial())
                                        .and("subject", shared.peer().subject()))
                        .and("context", shared.context())
                        .and("time", shared.time())
                        .and("fingerprint", shared.fingerprint())
                        .and("anchor", shared.anchor()),
                lines);
        return Exit.SUCCESS;
    }
}
