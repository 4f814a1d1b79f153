package io.pqtrust.cli.exchange;

import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeDevice;
import io.pqtrust.api.kex.v1.ExchangeRecipient;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.LabelledLines;
import io.pqtrust.cli.command.WalletOption;
import io.pqtrust.client.Session;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.envelope.EnvelopeId;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description =
                "Show where an envelope is acknowledged, waiting or never to be opened. With its key, check the proofs.",
        footer = "pqtrust exchange status 8c41e7d20b9a4f6385d1a07c3e92b5f4 --as alice --key alice.key")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class ExchangeStatusCommand implements Action {
    @Parameters(paramLabel = "ID", description = "The envelope's id.")
    private EnvelopeId id;

    @Mixin
    private final WalletOption wallet = new WalletOption();

    @Option(
            names = "--key",
            paramLabel = "FILE",
            description = "The envelope's key. Without it, all is the service's word.")
    private @Nullable Path key;

    @Override
    public Exit run(Context context) {
        Optional<Secret> secret = Optional.ofNullable(key).map(InputFile::read).map(Secret::of);
        Session session = wallet.session(context);
        Optional<List<VerifiedUser>> confirmed = secret.map(held -> session.confirmedBy(id, held));
        Exchange exchange = session.exchange(id);
        LabelledLines lines = new LabelledLines()
                .add("envelope", id)
                .add("from", exchange.getSenderSubject())
                .add("anchor", exchange.getAnchor())
                .add("expires", exchange.getExpiresAt())
                .add("secrecy", KeyReport.secrecy(exchange.getPrekeyKind()));
        List<Fields> recipients = new ArrayList<>();
        for (ExchangeRecipient recipient : exchange.getRecipientsList()) {
            recipients.add(Fields.of("serial", recipient.getSerial())
                    .and("subject", recipient.getSubject())
                    .and("acknowledged", recipient.hasConfirmation())
                    .and("state", recipient.getState())
                    .and("devices", recipient.getDevicesList(), ExchangeStatusCommand::fields));
            lines.add("to", recipient.getSubject() + ", " + DeliveryText.of(recipient.getState()));
            if (recipient.getDevicesCount() > 1) {
                recipient
                        .getDevicesList()
                        .forEach(device ->
                                lines.add("device", device.getSerial() + ", " + DeliveryText.of(device.getState())));
            }
        }
        Fields result = Fields.of("id", id)
                .and("anchor", exchange.getAnchor())
                .and("expiresAt", exchange.getExpiresAt())
                .and("forwardSecret", exchange.getForwardSecret())
                .and("prekeyKind", exchange.getPrekeyKind())
                .and("recipients", recipients);
        confirmed.ifPresent(users -> {
            result.and("confirmedBy", users, KeyReport::of);
            users.forEach(user -> lines.add(
                    "confirmed",
                    KeyReport.text(user) + (user.departure().isPresent() ? "," : "")
                            + " has proved that it holds the key"));
            lines.addIf(users.isEmpty(), "confirmed", "by nobody");
        });
        Exit exit = context.result(result, lines);
        exchange.getRecipientsList().stream()
                .filter(recipient -> DeliveryText.needsNewKey(recipient.getState()))
                .forEach(recipient -> context.note(
                        recipient.getSubject() + " did not get this key. If that user goes on, send a new one"));
        return exit;
    }

    private static Fields fields(ExchangeDevice device) {
        return Fields.of("serial", device.getSerial())
                .and("deviceId", Optional.of(device.getDeviceId()).filter(id -> !id.isEmpty()))
                .and("state", device.getState());
    }
}
