package io.pqtrust.cli.issuer;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.IssuerDetails;
import io.pqtrust.api.ca.v1.IssuerPolicy;
import io.pqtrust.api.ca.v1.IssuerState;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.LabelledLines;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.Text;
import io.pqtrust.client.NotAnchoredException;
import io.pqtrust.pki.trust.AlgorithmRules;
import io.pqtrust.pki.x509.Serial;
import java.util.Optional;

/** An issuer as the CA describes it. */
final class IssuerText {
    private IssuerText() {}

    /** Says what a new key needs next, or if it needs nothing waits until it is anchored. */
    static Exit showNewKey(IssuerDetails issuer, Optional<OutputFile> csr, Context context) {
        String name = issuer.getName();
        if (issuer.hasCsr()) {
            csr.ifPresent(file -> file.writePublic(issuer.getCsr()));
            context.note("Have the request"
                    + csr.map(file -> " in " + file).orElse(" from `pqtrust issuer show " + name + " -o FILE`")
                    + " signed as a CA, then run `pqtrust issuer import " + name + " CHAIN`.");
            return show(context, issuer);
        }
        if (!issuer.getRootListed()) {
            context.note(
                    "Nothing of it anchors until the trust list names its root. Write its chain with `pqtrust issuer show "
                            + name
                            + " -o FILE`, and add the root with `pqtrust trust change --add-root FILE"
                            // Without it the issuer anchors, but its users cannot log in.
                            + (issuer.getExternal() ? " --offline" : "") + "`.");
            return show(context, issuer);
        }
        try {
            Certificate anchored = context.client()
                    .certificates()
                    .awaitAnchored(Serial.parse(issuer.getCertificate().getSerial()));
            return show(context, issuer.toBuilder().setCertificate(anchored).build());
        } catch (NotAnchoredException e) {
            throw Failure.of(e).noting("the issuer " + name + " has its key, and can sign");
        }
    }

    static Exit show(Context context, IssuerDetails issuer) {
        LabelledLines lines =
                new LabelledLines().add("issuer", issuer.getName()).add("status", status(issuer));
        if (issuer.hasCertificate()) {
            Certificate certificate = issuer.getCertificate();
            certificate.getWarningsList().forEach(context::warn);
            lines.add("subject", certificate.getSubject())
                    .add("serial", certificate.getSerial())
                    .add("algorithm", certificate.getAlgorithm())
                    .add("signed by", parent(issuer))
                    .add("expires", certificate.getNotAfter())
                    .add("anchor", certificate.getAnchor());
        }
        issuer.getEarlierList()
                .forEach(key -> lines.add(
                        "earlier key",
                        key.getSerial() + ", " + FieldText.of(key.getStatus()) + " until "
                                + Text.of(key.getNotAfter())));
        lines.addIf(issuer.hasCsr(), "next key", "waits for its certificate");
        lines.add("certifies", describe(issuer.getPolicy()));
        return context.result(issuer, lines);
    }

    static String parent(IssuerDetails issuer) {
        return issuer.getExternal() || !issuer.hasCertificate()
                ? "(outside)"
                : issuer.getCertificate().getIssuer();
    }

    static String status(IssuerDetails issuer) {
        return issuer.getState() == IssuerState.ISSUER_STATE_ACTIVE
                ? FieldText.of(issuer.getCertificate().getStatus())
                : FieldText.of(issuer.getState());
    }

    static String describe(IssuerPolicy policy) {
        return policy.getAlgorithmsCount() > 0
                ? "only " + String.join(", ", policy.getAlgorithmsList())
                : PolicyOptions.describe(AlgorithmRules.general(policy));
    }
}
