package io.pqtrust.cli.exchange;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.LabelledLines;
import io.pqtrust.cli.command.LookupWalletOption;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.OutputOption;
import io.pqtrust.cli.command.Text;
import io.pqtrust.cli.command.UserArgument;
import io.pqtrust.client.Directory;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.pki.x509.Certificate;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "lookup",
        description = "Find a user's current certificates, and verify them.",
        footer = "pqtrust lookup 'O=Bank B,CN=Bob' --as alice -o bob.pem")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class LookupCommand implements Action {
    @Parameters(paramLabel = "SERIAL|NAME", description = "The user: " + UserArgument.MEANING)
    private String who;

    @Mixin
    private final LookupWalletOption asker = new LookupWalletOption();

    @Mixin
    private final OutputOption out = OutputOption.optional("Gets the KEM and the identity certificate, as PEM.");

    @Override
    public Exit run(Context context) {
        Optional<OutputFile> file = out.checkIfGiven(context);
        Directory directory = asker.directory(context);
        // An operator has no organisation to search within, and may search all if the answer is only to be read.
        boolean anywhere = asker.wallet == null && !out.isGiven();
        VerifiedUser user = UserArgument.byCertificate(who, context.wallets(), directory)
                .orElseGet(() -> anywhere ? directory.findInAnyOrganisation(who) : directory.find(who));
        file.ifPresent(target -> target.writePublic(
                user.kem().map(Certificate::pem).orElse("") + user.identity().pem()));
        LabelledLines lines = new LabelledLines()
                .add("subject", user.subject())
                .add("user", user.userId())
                .add("issuer", user.identity().issuer())
                .add("identity", line(user.identity()))
                .add("kem", user.kem().map(LookupCommand::line).orElse("none"));
        user.devices().stream().skip(1).forEach(device -> lines.add("device", line(device.identity())));
        return context.result(
                Fields.of("subject", user.subject())
                        .and("userId", user.userId())
                        .and("identity", fields(user.identity()))
                        .and("kem", user.kem().map(LookupCommand::fields))
                        .and(
                                "devices",
                                user.devices(),
                                device -> Fields.of("identity", fields(device.identity()))
                                        .and("kem", device.kem().map(LookupCommand::fields))),
                lines);
    }

    private static Fields fields(Certificate certificate) {
        return Fields.of("serial", certificate.serial())
                .and("algorithm", certificate.publicKey().algorithm())
                .and("notAfter", certificate.notAfter())
                .and("pem", certificate.pem());
    }

    private static String line(Certificate certificate) {
        return certificate.serial() + ", " + certificate.publicKey().algorithm() + ", until "
                + Text.of(certificate.notAfter());
    }
}
