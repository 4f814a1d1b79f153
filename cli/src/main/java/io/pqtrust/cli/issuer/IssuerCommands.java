package io.pqtrust.cli.issuer;

import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.ca.v1.IssuerDetails;
import io.pqtrust.api.ca.v1.IssuerPolicy;
import io.pqtrust.api.record.v1.Policy;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.Text;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.pki.trust.AlgorithmRules;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "issuer",
        description = "Make, roll over and retire issuers, and say which keys each certifies.",
        subcommands = {
            IssuerCommands.Create.class,
            IssuerCommands.Show.class,
            IssuerCommands.ListAll.class,
            IssuerCommands.SetPolicy.class,
            IssuerKeyCommands.Import.class,
            IssuerKeyCommands.RollOver.class,
            IssuerKeyCommands.Retire.class,
            IssuerKeyCommands.Cross.class,
            IssuerKeyCommands.Crl.class
        },
        footer = "pqtrust issuer create strong --algorithm ML-DSA-87 --minimum-level 5")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class IssuerCommands {
    @Command(
            name = "create",
            description = "Make an issuer of any signature algorithm, and wait until it is anchored.",
            footer = {
                "pqtrust issuer create devices --algorithm ML-DSA-44 --allow ML-DSA-44,ML-KEM-512",
                "pqtrust issuer create issuing --subject 'O=Bank A,CN=Issuing CA' --external issuing.csr"
            })
    static final class Create implements Action {
        @Parameters(paramLabel = "NAME", description = "Lower-case letters, digits and dashes.")
        String name;

        @Mixin
        final IssuerKeyOptions key = new IssuerKeyOptions();

        @Option(names = "--root", description = "Make it self-signed. Nothing anchors until the trust list names it.")
        boolean root;

        @Mixin
        Rules rules = new Rules();

        @Override
        public Exit run(Context context) {

            Optional<OutputFile> csr = key.requestFile(context);
            IssuerDetails issuer = context.client()
                    .issuers()
                    .create(CreateIssuerRequest.newBuilder()
                            .setName(name)
                            .setAlgorithm(key.algorithm())
                            .setSubject(key.subject)
                            .setParent(key.parent)
                            .setRoot(root)
                            .setExternal(csr.isPresent())
                            .setValidity(key.validity)
                            .setPolicy(rules.applyTo(IssuerPolicy.getDefaultInstance()))
                            .build());
            return IssuerText.showNewKey(issuer, csr, context);
        }
    }

    @Command(
            name = "show",
            description = "Show an issuer and its policy.",
            footer = "pqtrust issuer show root -o root.pem")
    static final class Show implements Action {
        @Parameters(paramLabel = "NAME", description = "The issuer.")
        String name;

        @Option(
                names = {"-o", "--out"},
                paramLabel = "FILE",
                description = "Gets its chain as PEM, or the request of a key that waits for one.")
        @Nullable
        Path out;

        @Override
        public Exit run(Context context) {
            Optional<OutputFile> file = OutputFile.checkIfGiven(out, context);
            IssuerDetails issuer = context.client().issuers().get(name);
            file.ifPresent(chain -> chain.writePublic(
                    issuer.hasCsr() ? issuer.getCsr() : issuer.getCertificate().getPem()));
            return IssuerText.show(context, issuer);
        }
    }

    @Command(name = "list", description = "List the issuers, oldest first.", footer = "pqtrust issuer list")
    static final class ListAll implements Action {
        @Override
        public Exit run(Context context) {
            List<IssuerDetails> issuers = StreamSupport.stream(
                            context.client().issuers().list().spliterator(), false)
                    .toList();
            List<List<String>> rows = issuers.stream()
                    .map(issuer -> List.of(
                            issuer.getName(),
                            IssuerText.parent(issuer),
                            issuer.getCertificate().getAlgorithm(),
                            IssuerText.status(issuer),
                            issuer.hasCertificate()
                                    ? Text.of(issuer.getCertificate().getNotAfter())
                                    : "",
                            IssuerText.describe(issuer.getPolicy())))
                    .toList();
            context.output()
                    .result(
                            Fields.of("issuers", issuers),
                            Text.table(List.of("NAME", "PARENT", "ALGORITHM", "STATUS", "EXPIRES", "CERTIFIES"), rows));
            return Exit.SUCCESS;
        }
    }

    @Command(
            name = "policy",
            description = "Change which keys an issuer certifies. What is not given stays.",
            footer = "pqtrust issuer policy default --minimum-level 3")
    static final class SetPolicy implements Action {
        @Parameters(paramLabel = "NAME", description = "The issuer.")
        String name;

        @Option(names = "--any-algorithm", description = "Drop the list that --allow set.")
        boolean any;

        @Mixin
        Rules rules = new Rules();

        @Override
        public Exit run(Context context) {
            IssuerPolicy policy = context.client().issuers().get(name).getPolicy();
            return IssuerText.show(
                    context,
                    context.client()
                            .issuers()
                            .setPolicy(
                                    name,
                                    rules.applyTo(
                                            any
                                                    ? policy.toBuilder()
                                                            .clearAlgorithms()
                                                            .build()
                                                    : policy)));
        }
    }

    static final class Rules {
        @Option(
                names = "--allow",
                split = ",",
                paramLabel = "ALG",
                description = "Certify only keys of these algorithms.")
        List<Algorithm> only = List.of();

        @Mixin
        PolicyOptions general = new PolicyOptions();

        IssuerPolicy applyTo(IssuerPolicy policy) {
            Policy changed = general.applyTo(AlgorithmRules.general(policy));
            return IssuerPolicy.newBuilder()
                    .addAllAlgorithms(
                            only.isEmpty()
                                    ? policy.getAlgorithmsList()
                                    : only.stream().map(Algorithm::name).toList())
                    .setMinimumLevel(changed.getMinimumLevel())
                    .setAllowClassical(changed.getAllowClassical())
                    .setAllowExperimental(changed.getAllowExperimental())
                    .build();
        }
    }
}
