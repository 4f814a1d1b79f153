package io.pqtrust.cli;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.ca.v1.Certificate;
import java.util.List;
import java.util.stream.StreamSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "list", description = "List certificates, newest first.")
final class CertListCommand implements Action {
    @Option(names = "--limit", paramLabel = "N", description = "Only the newest N (default: all).")
    int limit = Integer.MAX_VALUE;

    @Override
    public Exit run(Context context) {
        if (limit < 1) {
            throw Failure.usage("--limit must be at least 1");
        }
        List<Certificate> found = StreamSupport.stream(
                        context.client().certificates().list().spliterator(), false)
                .limit(limit)
                // A chain is some 20 kB, which a long list could not hold.
                .map(certificate -> certificate.toBuilder().clearPem().build())
                .toList();
        context.output()
                .result(
                        Fields.of(
                                "certificates",
                                found.stream().map(CertListCommand::fields).toList()),
                        Text.table(
                                List.of("SERIAL", "STATUS", "ANCHOR", "ALGORITHM", "EXPIRES", "SUBJECT"),
                                found.stream().map(CertListCommand::row).toList()));
        return Exit.SUCCESS;
    }

    private static Fields fields(Certificate certificate) {
        return Fields.of("serial", certificate.getSerial())
                .and("status", certificate.getStatus())
                .and("anchor", certificate.getAnchor())
                .and("subject", certificate.getSubject())
                .and("issuer", certificate.getIssuer())
                .and("profile", certificate.getProfile())
                .and("algorithm", certificate.getAlgorithm())
                .and("notAfter", certificate.getNotAfter());
    }

    private static List<String> row(Certificate certificate) {
        return List.of(
                certificate.getSerial(),
                FieldText.of(certificate.getStatus()),
                FieldText.of(certificate.getAnchor().getState()),
                certificate.getAlgorithm(),
                Text.of(certificate.getNotAfter()),
                certificate.getSubject());
    }
}
