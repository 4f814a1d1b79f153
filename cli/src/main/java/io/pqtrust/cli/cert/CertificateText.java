package io.pqtrust.cli.cert;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.ca.v1.Revocation;
import io.pqtrust.api.ca.v1.RevocationEffects;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.LabelledLines;
import io.pqtrust.cli.command.Output;
import io.pqtrust.cli.command.Text;

/** A certificate as the CA describes it. */
public final class CertificateText {
    private CertificateText() {}

    public static Exit show(Certificate certificate, Output output) {
        LabelledLines lines = new LabelledLines()
                .add("serial", certificate.getSerial())
                // A holder who signs in place of a token is told no names.
                .addIf(!certificate.getSubject().isEmpty(), "subject", certificate.getSubject())
                .add("status", certificate.getStatus())
                .add("algorithm", certificate.getAlgorithm())
                .add("profile", certificate.getProfile())
                .add("issuer", certificate.getIssuer())
                .add("valid", Text.of(certificate.getNotBefore()) + " to " + Text.of(certificate.getNotAfter()))
                .add("anchor", certificate.getAnchor());
        certificate.getAltNamesList().forEach(name -> lines.add("name", name));
        lines.addIf(certificate.hasHolder(), "holder", certificate.getHolder())
                .addIf(certificate.hasRenewedBy(), "renewed by", certificate.getRenewedBy())
                .addIf(certificate.hasUserId(), "user", certificate.getUserId())
                .addIf(certificate.hasDeviceId(), "device", certificate.getDeviceId())
                .addIf(certificate.hasInvitedBy(), "invited by", certificate.getInvitedBy());
        if (certificate.hasRevocation()) {
            Revocation revocation = certificate.getRevocation();
            String through = revocation.getSerial().equals(certificate.getSerial())
                    ? ""
                    : ", through certificate " + revocation.getSerial();
            lines.add(
                    "revocation",
                    FieldText.of(revocation.getReason()) + " at " + Text.of(revocation.getTime()) + through);
            lines.add("  anchor", revocation.getAnchor());
        }
        RevocationEffects effects = certificate.getEffects();
        effects.getAlsoChangedList()
                .forEach(serial -> lines.add(
                        "with it", serial + (effects.getHeldDevicesList().contains(serial) ? ", on hold" : "")));
        effects.getHeldSuccessorsList().forEach(serial -> lines.add("successor", serial + ", on hold"));
        effects.getValidSuccessorsList().forEach(serial -> lines.add("successor", serial + ", still valid"));
        lines.addIf(effects.getCancelledCodes() > 0, "open codes", effects.getCancelledCodes() + " cancelled");
        if (certificate.getStatus() == CertificateStatus.CERTIFICATE_STATUS_ACTIVE) {
            certificate.getWarningsList().forEach(output::warn);
        }
        return output.result(certificate, lines);
    }
}
