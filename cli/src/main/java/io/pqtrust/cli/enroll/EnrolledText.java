package io.pqtrust.cli.enroll;

import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.LabelledLines;
import io.pqtrust.cli.command.Output;
import io.pqtrust.cli.command.Text;
import io.pqtrust.client.Enrolled;
import io.pqtrust.client.Wallet;

/** A wallet's new certificates. */
public final class EnrolledText {
    private EnrolledText() {}

    static void warnIfPlain(Wallet wallet, Output output) {
        if (!wallet.isEncrypted()) {
            output.warn(wallet.path() + " is not encrypted, so whoever can read it can act as " + wallet.name()
                    + "; `pqtrust wallet password` encrypts it");
        }
    }

    static Exit show(String verb, Enrolled enrolled, Output output) {
        Wallet wallet = enrolled.wallet();
        warnIfPlain(wallet, output);
        enrolled.identity().getWarningsList().forEach(output::warn);
        LabelledLines lines = new LabelledLines(verb + " " + enrolled.identity().getSubject())
                .add("identity", line(enrolled.identity()))
                .add("kem", line(enrolled.kem()))
                .add("expires", enrolled.identity().getNotAfter())
                .add("wallet", wallet.path());
        return output.result(
                Fields.of("identity", fields(enrolled.identity()))
                        .and("kem", fields(enrolled.kem()))
                        .and("userId", enrolled.identity().getUserId())
                        .and("deviceId", wallet.identity().certificate().deviceId())
                        .and("wallet", wallet.path())
                        .and("encrypted", wallet.isEncrypted()),
                lines);
    }

    private static Fields fields(Certificate certificate) {
        return Fields.of("serial", certificate.getSerial())
                .and("algorithm", certificate.getAlgorithm())
                .and("notAfter", Text.of(certificate.getNotAfter()))
                .and("warnings", certificate.getWarningsList())
                .and("anchor", certificate.getAnchor());
    }

    private static String line(Certificate certificate) {
        return certificate.getSerial() + "  " + certificate.getAlgorithm() + ", anchored in block "
                + certificate.getAnchor().getBlock();
    }
}
