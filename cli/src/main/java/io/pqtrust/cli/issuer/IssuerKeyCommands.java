package io.pqtrust.cli.issuer;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.pqtrust.api.ca.v1.RollOverIssuerRequest;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.OutputOption;
import io.pqtrust.client.ca.Issuers;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Pem;
import io.pqtrust.pki.x509.RevocationList;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The life of an issuer's keys, and what each publishes. */
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class IssuerKeyCommands {
    private IssuerKeyCommands() {}

    @Command(
            name = "import",
            description = "Install the certificate that an outside CA signed for an issuer.",
            footer = "pqtrust issuer import issuing issuing.pem root.pem")
    static final class Import implements Action {
        @Parameters(index = "0", paramLabel = "NAME", description = "The issuer.")
        private String name;

        @Parameters(
                index = "1..*",
                arity = "1..*",
                paramLabel = "FILE",
                description = "Its certificate and that one's issuers up to the root, in any order.")
        private List<Path> files;

        @Override
        public Exit run(Context context) {
            List<Certificate> chain = files.stream()
                    .flatMap(file -> InputFile.read(file, context.passwords(), PkiFile::certificates).stream())
                    .toList();
            return IssuerText.showNewKey(
                    context.client().issuers().importChain(name, chain), Optional.empty(), context);
        }
    }

    @Command(
            name = "rollover",
            description = "Give an issuer a new key. What the old one signed stays valid.",
            footer = "pqtrust issuer rollover default --algorithm ML-DSA-87")
    static final class RollOver implements Action {
        @Parameters(paramLabel = "NAME", description = "The issuer.")
        private String name;

        @Mixin
        private final IssuerKeyOptions key = new IssuerKeyOptions();

        @Option(names = "--replace-waiting", description = "Give up a key that still waits for an outside CA.")
        private boolean replaceWaiting;

        @Override
        public Exit run(Context context) {
            Optional<OutputFile> csr = key.requestFile(context);
            var request = RollOverIssuerRequest.newBuilder()
                    .setName(name)
                    .setAlgorithm(key.algorithm())
                    .setSubject(key.subject)
                    .setParent(key.parent)
                    .setExternal(csr.isPresent())
                    .setReplaceWaiting(replaceWaiting)
                    .setValidity(key.validity)
                    .build();
            return IssuerText.showNewKey(context.client().issuers().rollOver(request), csr, context);
        }
    }

    @Command(
            name = "retire",
            description = "End an issuer's issuance, for good. What it signed stays valid.",
            footer = "pqtrust issuer retire devices")
    static final class Retire implements Action {
        @Parameters(paramLabel = "NAME", description = "The issuer.")
        private String name;

        @Override
        public Exit run(Context context) {
            return IssuerText.show(context, context.client().issuers().retire(name));
        }
    }

    @Command(
            name = "cross",
            description = "Write the certificates by which a root's keys vouch for each other.",
            footer = "pqtrust issuer cross root -o cross.pem")
    static final class Cross implements Action {
        @Parameters(paramLabel = "NAME", description = "The root.")
        private String name;

        @Mixin
        private final OutputOption out = OutputOption.required("Gets them as PEM.");

        @Override
        public Exit run(Context context) {
            OutputFile file = out.check(context);
            List<Certificate> cross = context.client().issuers().crossCertificates(name);
            file.writePublic(Pem.encode(cross));
            return context.result(
                    Fields.of("serials", cross, Certificate::serial).and("file", file),
                    "Wrote " + cross.size() + " cross-certificates to " + file);
        }
    }

    @Command(
            name = "crl",
            description = "Write an issuer's CRL. Needs no token.",
            footer = "pqtrust issuer crl default -o default.crl")
    static final class Crl implements Action {
        @Parameters(paramLabel = "NAME", description = "The issuer.")
        private String name;

        @Option(names = "--generation", paramLabel = "N", description = "That of an earlier key, counted from 1.")
        private @Nullable Integer generation;

        @Option(names = "--der", description = "Write DER, not PEM.")
        private boolean der;

        @Mixin
        private final OutputOption out = OutputOption.required("Gets the CRL.");

        @Override
        public Exit run(Context context) {
            OutputFile file = out.check(context);
            Issuers issuers = context.client().issuers();
            byte[] crl = generation == null ? issuers.crl(name) : issuers.crl(name, generation);
            RevocationList list = RevocationList.decode(crl);
            file.writePublic(der ? crl : Pem.encode("X509 CRL", crl).getBytes(US_ASCII));
            return context.result(
                    Fields.of("number", list.number().map(BigInteger::toString))
                            .and("entries", list.size())
                            .and("file", file),
                    "Wrote CRL " + list.number().orElse(BigInteger.ZERO) + " of " + list.issuer() + ", with "
                            + list.size() + " entries, to " + file);
        }
    }
}
