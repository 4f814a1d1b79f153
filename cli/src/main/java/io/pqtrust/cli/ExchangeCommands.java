package io.pqtrust.cli;

import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.Wallets;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "exchange",
        description = "Agree on a secret key with another user.",
        subcommands = {ExchangeCommands.Send.class, ExchangeCommands.Receive.class, ExchangeCommands.Inbox.class})
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class ExchangeCommands {
    /** Shorter hex, such as "ada", may well be a name. Every serial that a CA issues is longer. */
    private static final int SURELY_A_SERIAL = 32;

    @Command(name = "send", description = "Verify the recipient, send a new key, and write it once it is anchored.")
    static final class Send implements Action {
        @Option(names = "--from", required = true, paramLabel = "NAME", description = "Required. The sender's wallet.")
        String from;

        @Option(
                names = "--to",
                required = true,
                paramLabel = "SERIAL|NAME",
                description = "Required. The recipient's identity serial, or a wallet here.")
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
            Recipient recipient = recipient(to, context.wallets());
            OutputFile file = OutputFile.check(keyOut, context.wallets());
            return deliver(recipient.send(context.client().session(from), purpose), "to", file, context.output());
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

    static Recipient recipient(String text, Wallets wallets) {
        Optional<Serial> serial = Serial.tryParse(text);
        if (serial.filter(value -> value.toString().length() >= SURELY_A_SERIAL).isEmpty() && wallets.contains(text)) {
            Certificate known = wallets.read(text).identity().certificate();
            return new Recipient(known.serial(), Optional.of(known));
        }
        return new Recipient(
                serial.orElseThrow(() -> Failure.usage(
                        "\"%s\" is neither a serial number nor a wallet in %s".formatted(text, wallets.directory()))),
                Optional.empty());
    }

    /** A wallet gives the very certificate, which says more than its serial. */
    record Recipient(Serial serial, Optional<Certificate> certificate) {
        SharedKey send(Session sender, String purpose) {
            return certificate.map(known -> sender.send(known, purpose)).orElseGet(() -> sender.send(serial, purpose));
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
