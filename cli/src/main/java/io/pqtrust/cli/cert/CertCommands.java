package io.pqtrust.cli.cert;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.OutputOption;
import io.pqtrust.cli.command.TimeOptions;
import io.pqtrust.cli.command.WalletKeyOption;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Serial;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "cert",
        description = "Issue, inspect, revoke and verify certificates.",
        subcommands = {
            CertCommands.Issue.class,
            CertCommands.Show.class,
            CertListCommand.class,
            CertRevokeCommand.class,
            CertCommands.Release.class,
            CertRenewCommand.class,
            CertOcspCommand.class,
            CertVerifyCommand.class,
            CertCommands.Export.class
        },
        footer = {
            "pqtrust cert issue --csr server.csr --profile tls-server -o server.pem",
            "pqtrust cert list --expires-within 30d"
        })
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class CertCommands {
    static final String CHAIN = "Gets the chain as PEM, leaf first.";

    @Command(
            name = "issue",
            description = "Issue a certificate for a PKCS#10 request.",
            footer = "pqtrust cert issue --csr server.csr --profile tls-server -o server.pem")
    static final class Issue implements Action {
        @Option(
                names = "--csr",
                required = true,
                paramLabel = "FILE",
                description = "The request, as PEM, DER or base64.")
        private Path csr;

        @Mixin
        private final OutputOption out = OutputOption.required(CHAIN);

        @Mixin
        private final IssuanceOptions issuance = new IssuanceOptions();

        @Option(
                names = "--validity",
                paramLabel = "DURATION",
                converter = TimeOptions.AsText.class,
                description = "Such as 30d or 12h (default: the profile's).")
        private String validity = "";

        @Option(
                names = "--san",
                paramLabel = "NAME",
                description = "Such as DNS:www.example.com, in place of the request's. May be repeated.")
        private List<String> altNames = List.of();

        @Option(
                names = "--code",
                paramLabel = "CODE",
                description = "A one-time code, in place of a token and of the four options above.")
        private @Nullable String code;

        @Option(names = "--wait", description = "Return only once it is anchored.")
        private boolean wait;

        @Override
        public Exit run(Context context) {
            CertificateRequest request = InputFile.read(csr, PkiFile::request);
            OutputFile file = out.check(context);
            if (code != null && !(altNames.isEmpty() && (issuance.profile + issuance.issuer + validity).isEmpty())) {
                throw Failure.usage(
                        "a code fixes the names, the profile, the issuer and the validity, so give none of them");
            }
            PqTrust client = code == null ? context.client() : context.clientFor(code);
            var asked = IssueCertificateRequest.newBuilder()
                    .setCsr(ByteString.copyFrom(request.der()))
                    .setProfile(issuance.profile)
                    .setIssuer(issuance.issuer)
                    .setValidity(validity)
                    .addAllAltNames(altNames)
                    .build();
            Certificate issued = code != null
                    ? client.codes().redeem(code, request)
                    : client.certificates().issue(asked);
            return deliver(issued, file::writePublic, wait, context);
        }
    }

    @Command(
            name = "show",
            description = "Show a certificate, its status and its place on the ledger.",
            footer = "pqtrust cert show 3fa1c07e5b9d2a64 -o chain.pem")
    static final class Show implements Action {
        @Parameters(paramLabel = "SERIAL", description = "The certificate.")
        private Serial serial;

        @Mixin
        private final OutputOption out = OutputOption.optional(CHAIN);

        @Override
        public Exit run(Context context) {
            Optional<OutputFile> file = out.checkIfGiven(context);
            Certificate certificate = context.client().certificates().get(serial);
            file.ifPresent(chain -> chain.writePublic(certificate.getPem()));
            return CertificateText.show(certificate, context.output());
        }
    }

    @Command(
            name = "release",
            description = "End a hold, on a certificate and its renewals.",
            footer = "pqtrust cert release 3fa1c07e5b9d2a64")
    static final class Release implements Action {
        @Parameters(paramLabel = "SERIAL", description = "The certificate.")
        private Serial serial;

        @Override
        public Exit run(Context context) {
            return CertificateText.show(context.client().certificates().release(serial), context.output());
        }
    }

    @Command(
            name = "export",
            description = "Write a wallet's certificate chain. Needs no service and no password.",
            footer = "pqtrust cert export alice --identity -o alice.pem")
    static final class Export implements Action {
        @Parameters(paramLabel = "NAME", description = "The wallet.")
        private String name;

        @ArgGroup(multiplicity = "1")
        private WalletKeyOption which;

        @Mixin
        private final OutputOption out = OutputOption.required(CHAIN);

        @Override
        public Exit run(Context context) {
            Wallet wallet = context.wallets().read(name);
            CertificateChain credential = which.identity ? wallet.identity() : wallet.kem();
            OutputFile file = out.check(context);
            file.writePublic(credential.pem());
            context.note("Wrote the chain of " + credential.certificate() + " to " + file);
            return context.result(Fields.of("serial", credential.serial()).and("file", file));
        }
    }

    /** Writes a new certificate's chain, and shows it. */
    static Exit deliver(Certificate issued, Consumer<String> write, boolean wait, Context context) {
        try {
            write.accept(issued.getPem());
        } catch (Failure e) {
            throw e.noting("it was issued, so fetch it with `pqtrust cert show " + issued.getSerial() + " -o FILE`");
        }
        Anchor anchor = wait
                ? context.client()
                        .certificates()
                        .awaitAnchoredStatus(Serial.parse(issued.getSerial()))
                        .getAnchor()
                : issued.getAnchor();
        return CertificateText.show(issued.toBuilder().setAnchor(anchor).build(), context.output());
    }
}
