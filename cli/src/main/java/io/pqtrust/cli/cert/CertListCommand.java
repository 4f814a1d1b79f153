package io.pqtrust.cli.cert;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.ca.v1.ListCertificatesRequest;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.EnumOptions;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "list",
        description = "List or search certificates, newest first.",
        footer = "pqtrust cert list --subject 'O=Bank A,OU=Risk' --status active --expires-within 30d")
final class CertListCommand implements Action {
    private static final int PAGE = 200;
    private static final Duration LONGEST = Duration.ofDays(36_525);

    @Option(names = "--limit", paramLabel = "N", description = "Only the newest N (default: all).")
    private int limit = Integer.MAX_VALUE;

    @Option(
            names = "--subject",
            paramLabel = "TEXT",
            description = "Part of a name, or attributes such as 'O=Bank A,OU=Risk'.")
    private String subject = "";

    @Option(names = "--status", paramLabel = "STATUS", description = "active, held, revoked or expired.")
    private String status = "unspecified";

    @Option(names = "--algorithm", paramLabel = "ALG", description = "The certified key's algorithm.")
    private String algorithm = "";

    @Option(names = "--issuer", paramLabel = "ISSUER", description = "The issuer that signed it.")
    private String issuer = "";

    @Option(names = "--profile", paramLabel = "PROFILE", description = "Its profile.")
    private String profile = "";

    @Option(names = "--user", paramLabel = "ID", description = "Its holder's user id.")
    private String user = "";

    @Option(
            names = "--expires-within",
            paramLabel = "DURATION",
            description = "Only those that expire within this time, such as 30d.")
    private @Nullable Duration expiresWithin;

    @Override
    public Exit run(Context context) {
        if (limit < 1) {
            throw Failure.usage("--limit must be at least 1");
        }
        List<Certificate> found = StreamSupport.stream(
                        context.client().certificates().search(filter()).spliterator(), false)
                .limit(limit)
                .toList();
        var table = new Table<>(found)
                .column("SERIAL", Certificate::getSerial)
                .column("STATUS", Certificate::getStatus)
                .column("ANCHOR", certificate -> certificate.getAnchor().getState())
                .column("ALGORITHM", Certificate::getAlgorithm)
                .column("EXPIRES", Certificate::getNotAfter)
                .column("SUBJECT", Certificate::getSubject);
        return context.result(Fields.of("certificates", found, CertListCommand::fields), table);
    }

    private ListCertificatesRequest filter() {
        var filter = ListCertificatesRequest.newBuilder()
                .setLimit(Math.min(limit, PAGE))
                .setSubject(subject)
                .setStatus(CertificateStatus.valueOf(
                        EnumOptions.parse(CertificateStatus.getDescriptor(), "status", status)))
                .setAlgorithm(algorithm)
                .setIssuer(issuer)
                .setProfile(profile)
                .setUserId(user);
        if (expiresWithin != null) {
            if (expiresWithin.compareTo(LONGEST) > 0) {
                throw Failure.usage("--expires-within takes at most " + LONGEST.toDays() + "d");
            }
            Instant now = Instant.now();
            filter.setExpiresAfter(Timestamps.of(now)).setExpiresBefore(Timestamps.of(now.plus(expiresWithin)));
        }
        return filter.build();
    }

    private static Fields fields(Certificate certificate) {
        return Fields.of("serial", certificate.getSerial())
                .and("status", certificate.getStatus())
                .and("anchor", certificate.getAnchor())
                .and("subject", certificate.getSubject())
                .and("altNames", certificate.getAltNamesList())
                .and("issuer", certificate.getIssuer())
                .and("profile", certificate.getProfile())
                .and("algorithm", certificate.getAlgorithm())
                .and("notAfter", certificate.getNotAfter());
    }
}
