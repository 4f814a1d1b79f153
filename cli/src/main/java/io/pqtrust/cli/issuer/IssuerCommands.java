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
import io.pqtrust.cli.command.OutputOption;
import io.pqtrust.cli.command.Table;
import io.pqtrust.client.ca.Issuers;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.pki.trust.AlgorithmRules;
import java.util.List;
import java.util.Optional;
import java.util.stream.StreamSupport;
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
        private String name;

        @Mixin
        private final IssuerKeyOptions key = new IssuerKeyOptions();

        @Option(names = "--root", description = "Make it self-signed. Nothing anchors until the trust list names it.")
        private boolean root;

        @Mixin
        private Rules rules = new Rules();

        @Override
        public Exit run(Context context) {

            Optional<OutputFile> csr = key.requestFile(context);
            var request = CreateIssuerRequest.newBuilder()
                    .setName(name)
                    .setAlgorithm(key.algorithm())
                    .setSubject(key.subject)
                    .setParent(key.parent)
                    .setRoot(root)
                    .setExternal(csr.isPresent())
                    .setValidity(key.validity)
                    .setPolicy(rules.applyTo(IssuerPolicy.getDefaultInstance()))
                    .build();
            return IssuerText.showNewKey(context.client().issuers().create(request), csr, context);
        }
    }

    @Command(
            name = "show",
            description = "Show an issuer and its policy.",
            footer = "pqtrust issuer show root -o root.pem")
    static final class Show implements Action {
        @Parameters(paramLabel = "NAME", description = "The issuer.")
        private String name;

        @Mixin
        final OutputOption out =
                OutputOption.optional("Gets its chain as PEM, or the request of a key that waits for one.");

        @Override
        public Exit run(Context context) {
            Optional<OutputFile> file = out.checkIfGiven(context);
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
            var table = new Table<>(issuers)
                    .column("NAME", IssuerDetails::getName)
                    .column("PARENT", IssuerText::parent)
                    .column("ALGORITHM", issuer -> issuer.getCertificate().getAlgorithm())
                    .column("STATUS", IssuerText::status)
                    .column(
                            "EXPIRES",
                            issuer -> issuer.hasCertificate()
                                    ? issuer.getCertificate().getNotAfter()
                                    : "")
                    .column("CERTIFIES", issuer -> IssuerText.describe(issuer.getPolicy()));
            return context.result(Fields.of("issuers", issuers), table);
        }
    }

    @Command(
            name = "policy",
            description = "Change which keys an issuer certifies. What is not given stays.",
            footer = "pqtrust issuer policy default --minimum-level 3")
    static final class SetPolicy implements Action {
        @Parameters(paramLabel = "NAME", description = "The issuer.")
        private String name;

        @Option(names = "--any-algorithm", description = "Drop the list that --allow set.")
        private boolean any;

        @Mixin
        private Rules rules = new Rules();

        @Override
        public Exit run(Context context) {
            Issuers issuers = context.client().issuers();
            IssuerPolicy policy = issuers.get(name).getPolicy();
            IssuerPolicy kept = any ? policy.toBuilder().clearAlgorithms().build() : policy;
            return IssuerText.show(context, issuers.setPolicy(name, rules.applyTo(kept)));
        }
    }

    static final class Rules {
        @Option(
                names = "--allow",
                split = ",",
                paramLabel = "ALG",
                description = "Certify only keys of these algorithms.")
        private List<Algorithm> only = List.of();

        @Mixin
        private PolicyOptions general = new PolicyOptions();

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
