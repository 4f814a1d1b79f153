package io.pqtrust.cli;

import com.google.protobuf.ByteString;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.Revocation;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.Certificates;
import io.pqtrust.client.Credential;
import io.pqtrust.client.Wallet;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.PkiFile;
import io.pqtrust.pki.x509.Serial;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "cert",
        description = "Issue, inspect, revoke and verify certificates.",
        subcommands = {
            CertCommands.Issue.class,
            CertCommands.Show.class,
            CertListCommand.class,
            CertCommands.Revoke.class,
            CertVerifyCommand.class,
            CertCommands.Export.class
        })
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class CertCommands {
    @Command(name = "issue", description = "Issue a certificate for a PKCS#10 request.")
    static final class Issue implements Action {
        @Option(
                names = "--csr",
                required = true,
                paramLabel = "FILE",
                description = "Required. The request, as PEM, DER or base64.")
        Path csr;

        @Option(
                names = {"-o", "--out"},
                required = true,
                paramLabel = "FILE",
                description = "Required. Gets the chain as PEM, leaf first.")
        Path out;

        @Option(names = "--profile", paramLabel = "P", description = "The certificate's profile (default identity).")
        String profile = "";

        @Option(names = "--issuer", paramLabel = "I", description = "The issuer that signs it.")
        String issuer = "";

        @Option(names = "--wait", description = "Return only once it is anchored.")
        boolean wait;

        @Override
        public Exit run(Context context) {
            CertificateRequest request = InputFile.read(csr, PkiFile::request);
            OutputFile file = OutputFile.check(out, context.wallets());
            Certificates certificates = context.client().certificates();
            Certificate issued = certificates.issue(IssueCertificateRequest.newBuilder()
                    .setCsr(ByteString.copyFrom(request.der()))
                    .setProfile(profile)
                    .setIssuer(issuer)
                    .build());
            try {
                file.writePublic(issued.getPem());
            } catch (Failure e) {
                throw e.noting(
                        "it was issued, so fetch it with `pqtrust cert show " + issued.getSerial() + " -o FILE`");
            }
            return show(wait ? certificates.awaitAnchored(Serial.parse(issued.getSerial())) : issued, context.output());
        }
    }

    @Command(name = "show", description = "Show a certificate, its status and its place on the ledger.")
    static final class Show implements Action {
        @Parameters(paramLabel = "SERIAL", description = "The certificate.")
        Serial serial;

        @Option(
                names = {"-o", "--out"},
                paramLabel = "FILE",
                description = "Gets the chain as PEM, leaf first.")
        @Nullable
        Path out;

        @Override
        public Exit run(Context context) {
            Optional<OutputFile> file = Optional.ofNullable(out).map(path -> OutputFile.check(path, context.wallets()));
            Certificate certificate = context.client().certificates().get(serial);
            file.ifPresent(chain -> chain.writePublic(certificate.getPem()));
            return show(certificate, context.output());
        }
    }

    @Command(name = "revoke", description = "Revoke a certificate, and with it all that depend on it.")
    static final class Revoke implements Action {
        @Parameters(paramLabel = "SERIAL", description = "The certificate.")
        Serial serial;

        @Option(
                names = "--reason",
                paramLabel = "R",
                description = "Such as key-compromise or superseded (default unspecified).")
        String reason = "unspecified";

        @Option(names = "--wait", description = "Return only once the revocation is anchored.")
        boolean wait;

        @Override
        public Exit run(Context context) {
            RevocationReason why = FieldText.parse(RevocationReason.getDescriptor(), reason)
                    .map(RevocationReason::valueOf)
                    .orElseThrow(() -> Failure.usage("\"%s\" is not a reason; give one of %s"
                            .formatted(
                                    reason, String.join(", ", FieldText.choices(RevocationReason.getDescriptor())))));
            Certificates certificates = context.client().certificates();
            Certificate revoked = certificates.revoke(serial, why);
            return show(wait ? certificates.awaitRevocationAnchored(serial) : revoked, context.output());
        }
    }

    @Command(name = "export", description = "Write a wallet's certificate chain. Needs no service and no password.")
    static final class Export implements Action {
        @Parameters(paramLabel = "NAME", description = "The wallet.")
        String name;

        @ArgGroup(multiplicity = "1")
        WhichKey which;

        @Option(
                names = {"-o", "--out"},
                required = true,
                paramLabel = "FILE",
                description = "Required. Gets the chain as PEM, leaf first.")
        Path out;

        @Override
        public Exit run(Context context) {
            Wallet wallet = context.wallets().read(name);
            Credential credential = which.identity ? wallet.identity() : wallet.kem();
            OutputFile.check(out, context.wallets()).writePublic(credential.pem());
            context.output().note("Wrote the chain of " + credential.certificate() + " to " + out);
            context.output().result(Fields.of("serial", credential.serial()).and("file", out));
            return Exit.SUCCESS;
        }
    }

    private static Exit show(Certificate certificate, Output output) {
        List<String> lines = new ArrayList<>(List.of(
                Text.labelled("serial", certificate.getSerial()),
                Text.labelled("subject", certificate.getSubject()),
                Text.labelled("status", FieldText.of(certificate.getStatus())),
                Text.labelled("algorithm", certificate.getAlgorithm()),
                Text.labelled("profile", certificate.getProfile()),
                Text.labelled("issuer", certificate.getIssuer()),
                Text.labelled(
                        "valid", Text.of(certificate.getNotBefore()) + " to " + Text.of(certificate.getNotAfter())),
                Text.labelled("anchor", Text.of(certificate.getAnchor()))));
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
        output.result(certificate, lines);
        return Exit.SUCCESS;
    }
}
