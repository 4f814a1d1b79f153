package io.pqtrust.cli.cert;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.RevocationEffects;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.EnumOptions;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Output;
import io.pqtrust.client.ca.Certificates;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "revoke",
        description = {
            "Revoke a certificate, and with it its renewals, all that depend on it, and its holder's other devices and open codes.",
            "The reason key-compromise bars the key and ends its other certificates, but of the other devices only holds those that this one invited. certificate-hold can be undone, and superseded spares the renewals, the devices and the codes."
        },
        footer = {
            "pqtrust cert revoke 3fa1c07e5b9d2a64 --reason key-compromise --wait",
            "pqtrust cert revoke --as alice --reason key-compromise"
        })
final class CertRevokeCommand implements Action {
    @Parameters(
            arity = "0..1",
            paramLabel = "SERIAL",
            description = "The certificate (default with --as: the wallet's identity).")
    private @Nullable Serial given;

    @Option(
            names = "--reason",
            paramLabel = "REASON",
            description = "Such as key-compromise or superseded (default unspecified).")
    private String reason = "unspecified";

    @Option(
            names = "--as",
            paramLabel = "NAME",
            description =
                    "Sign with this wallet, whose certificate it is, in place of a token. If its key has been replaced, key-compromise puts the successors on hold.")
    private @Nullable String wallet;

    @Option(names = "--wait", description = "Return only once the revocation, and all that went with it, is anchored.")
    private boolean wait;

    @Override
    public Exit run(Context context) {
        RevocationReason why =
                RevocationReason.valueOf(EnumOptions.parse(RevocationReason.getDescriptor(), "reason", reason));
        Serial serial = serial(context);
        Certificates certificates = context.client().certificates();
        Certificate revoked = wallet == null
                ? certificates.revoke(serial, why)
                : context.client().revokeOwn(wallet, serial, why);
        // Said first, so that it is not lost if the wait fails.
        Exit exit = explain(revoked, why, context.output());
        CertificateText.show(wait ? anchored(serial, revoked, certificates) : revoked, context.output());
        return exit;
    }

    private Serial serial(Context context) {
        if (given != null) {
            return given;
        }
        if (wallet == null) {
            throw Failure.usage("give the certificate's SERIAL, or --as and the name of its wallet");
        }
        return context.wallets().read(wallet).identity().serial();
    }

    private static Certificate anchored(Serial serial, Certificate revoked, Certificates certificates) {
        Certificate anchored = certificates.awaitRevocationAnchored(serial);
        RevocationEffects effects = revoked.getEffects();
        Stream.of(effects.getHeldSuccessorsList(), effects.getAlsoChangedList())
                .flatMap(List::stream)
                .forEach(other -> certificates.awaitRevocationAnchored(Serial.parse(other)));
        return revoked.hasEffects() ? anchored.toBuilder().setEffects(effects).build() : anchored;
    }

    /** Says where the outcome falls short of the request. It fails if a thief may still be using a successor. */
    private static Exit explain(Certificate revoked, RevocationReason why, Output output) {
        RevocationEffects effects = revoked.getEffects();
        boolean stolen = why == RevocationReason.REVOCATION_REASON_KEY_COMPROMISE;
        if (revoked.getRevocation().getReason() != why) {
            output.warn("it was revoked already, and its reason stays "
                    + FieldText.of(revoked.getRevocation().getReason()));
        }
        if (effects.getOutOfReach() > 0) {
            output.warn("certificates for this key that are outside your scope or an issuer's, and so not revoked: "
                    + effects.getOutOfReach() + "; an admin can revoke them");
        }
        if (stolen && effects.getHeldSuccessorsCount() > 0) {
            output.warn("this key had been replaced, so its successors are on hold: "
                    + String.join(", ", effects.getHeldSuccessorsList())
                    + "; ask an operator to revoke them as key-compromise, or to release them if they are yours");
        }
        if (effects.getHeldDevicesCount() > 0) {
            output.warn("this device had invited others, which are on hold: "
                    + String.join(", ", effects.getHeldDevicesList())
                    + "; an operator releases those that are the user's, and revokes the rest as key-compromise");
        }
        if (effects.getValidSuccessorsCount() == 0 || why == RevocationReason.REVOCATION_REASON_SUPERSEDED) {
            return Exit.SUCCESS;
        }
        output.warn("this key had been replaced, and its successors are still valid: "
                + String.join(", ", effects.getValidSuccessorsList())
                + (stolen
                        ? "; it cannot have them held, since it has expired or an operator has released them, so ask an operator"
                        : "; if they are not yours, repeat this with --reason key-compromise"));
        return stolen ? Exit.REFUSED : Exit.SUCCESS;
    }
}
