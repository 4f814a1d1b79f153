package io.pqtrust.cli.cert;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.ca.v1.Revocation;
import io.pqtrust.api.ca.v1.RevocationEffects;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Output;
import io.pqtrust.cli.command.Text;
import java.util.ArrayList;
import java.util.List;

/** A certificate as the CA describes it. */
public final class CertificateText {
    private CertificateText() {}

    public static Exit show(Certificate certificate, Output output) {
        List<String> lines = new ArrayList<>(List.of(
                Text.labelled("serial", certificate.getSerial()),
                Text.labelled("status", FieldText.of(certificate.getStatus())),
                Text.labelled("algorithm", certificate.getAlgorithm()),
                Text.labelled("profile", certificate.getProfile()),
                Text.labelled("issuer", certificate.getIssuer()),
                Text.labelled(
                        "valid", Text.of(certificate.getNotBefore()) + " to " + Text.of(certificate.getNotAfter())),
                Text.labelled("anchor", Text.of(certificate.getAnchor()))));
        // A holder who signs in place of a token is told no names.
        if (!certificate.getSubject().isEmpty()) {
            lines.add(1, Text.labelled("subject", certificate.getSubject()));
        }
        certificate.getAltNamesList().forEach(name -> lines.add(Text.labelled("name", name)));
        if (certificate.hasHolder()) {
            lines.add(Text.labelled("holder", certificate.getHolder()));
        }
        if (certificate.hasRenewedBy()) {
            lines.add(Text.labelled("renewed by", certificate.getRenewedBy()));
        }
        if (certificate.hasUserId()) {
            lines.add(Text.labelled("user", certificate.getUserId()));
        }
        if (certificate.hasRevocation()) {
            Revocation revocation = certificate.getRevocation();
            String through = revocation.getSerial().equals(certificate.getSerial())
                    ? ""
                    : ", through certificate " + revocation.getSerial();
            lines.add(Text.labelled(
                    "revocation",
                    FieldText.of(revocation.getReason()) + " at " + Text.of(revocation.getTime()) + through));
            lines.add(Text.labelled("  anchor", Text.of(revocation.getAnchor())));
        }
        RevocationEffects effects = certificate.getEffects();
        effects.getAlsoChangedList().forEach(serial -> lines.add(Text.labelled("with it", serial)));
        effects.getHeldSuccessorsList().forEach(serial -> lines.add(Text.labelled("successor", serial + ", on hold")));
        effects.getValidSuccessorsList()
                .forEach(serial -> lines.add(Text.labelled("successor", serial + ", still valid")));
        if (effects.getCancelledCodes() > 0) {
            lines.add(Text.labelled("open codes", effects.getCancelledCodes() + " cancelled"));
        }
        if (certificate.getStatus() == CertificateStatus.CERTIFICATE_STATUS_ACTIVE) {
            certificate.getWarningsList().forEach(output::warn);
        }
        output.result(certificate, lines);
        return Exit.SUCCESS;
    }
}
