package io.pqtrust.cli;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.ca.v1.IssuerDetails;
import io.pqtrust.api.ca.v1.IssuerPolicy;
import io.pqtrust.api.record.v1.Policy;
import io.pqtrust.client.NotAnchoredException;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.pki.trust.AlgorithmRules;
import io.pqtrust.pki.x509.Serial;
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
        description = "Make issuers, and say which keys each certifies.",
        subcommands = {
            IssuerCommands.Create.class,
            IssuerCommands.Show.class,
            IssuerCommands.ListAll.class,
            IssuerCommands.SetPolicy.class
        })
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class IssuerCommands {
    @Command(name = "create", description = "Make an issuer of any signature algorithm, and wait until it is anchored.")
    static final class Create implements Action {
        @Parameters(paramLabel = "NAME", description = "Lower-case letters, digits and dashes.")
        String name;

        @Option(
                names = {"--algorithm", "--sig"},
                paramLabel = "ALG",
                description = "Its own algorithm (default ML-DSA-65; for a root ML-DSA-87).")
        @Nullable
        Algorithm algorithm;

        @Option(names = "--subject", paramLabel = "DN", description = "Its subject (default O=CONSORTIUM,CN=NAME).")
        String subject = "";

        @Option(names = "--parent", paramLabel = "I", description = "The issuer that signs it (default root).")
        String parent = "";

        @Option(names = "--root", description = "Make it self-signed. Nothing anchors until the trust list names it.")
        boolean root;

        @Option(names = "--days", paramLabel = "N", description = "Its validity (default 3652; for a root 7305).")
        @Nullable
        Integer days;

        @Mixin
        Rules rules = new Rules();

        @Override
        public Exit run(Context context) {
            if (days != null && days < 1) {
                throw Failure.usage("--days must be at least 1");
            }
            IssuerDetails issuer = context.client()
                    .issuers()
                    .create(CreateIssuerRequest.newBuilder()
                            .setName(name)
                            .setAlgorithm(algorithm == null ? "" : algorithm.name())
                            .setSubject(subject)
                            .setParent(parent)
                            .setRoot(root)
                            .setValidityDays(days == null ? 0 : days)
                            .setPolicy(rules.applyTo(IssuerPolicy.getDefaultInstance()))
                            .build());
            if (root) {
                context.output()
                        .note("To have it anchored, write its certificate with `pqtrust issuer show " + name
                                + " -o FILE`, and add that with `pqtrust trust change --add-root FILE`.");
                return print(context, issuer);
            }
            try {
                Certificate anchored = context.client()
                        .certificates()
                        .awaitAnchored(Serial.parse(issuer.getCertificate().getSerial()));
                return print(
                        context, issuer.toBuilder().setCertificate(anchored).build());
            } catch (NotAnchoredException e) {
                throw Failure.of(e).noting("the issuer " + name + " exists, and can sign");
            }
        }
    }

    @Command(name = "show", description = "Show an issuer and its policy.")
    static final class Show implements Action {
        @Parameters(paramLabel = "NAME", description = "The issuer.")
        String name;

        @Option(
                names = {"-o", "--out"},
                paramLabel = "FILE",
                description = "Gets its chain as PEM.")
        @Nullable
        Path out;

        @Override
        public Exit run(Context context) {
            Optional<OutputFile> file = Optional.ofNullable(out).map(path -> OutputFile.check(path, context.wallets()));
            IssuerDetails issuer = context.client().issuers().get(name);
            file.ifPresent(chain -> chain.writePublic(issuer.getCertificate().getPem()));
            return print(context, issuer);
        }
    }

    @Command(name = "list", description = "List the issuers, oldest first.")
    static final class ListAll implements Action {
        @Override
        public Exit run(Context context) {
            List<IssuerDetails> issuers = StreamSupport.stream(
                            context.client().issuers().list().spliterator(), false)
                    .toList();
            List<List<String>> rows = issuers.stream()
                    .map(issuer -> List.of(
                            issuer.getName(),
                            issuer.getCertificate().getIssuer(),
                            issuer.getCertificate().getAlgorithm(),
                            FieldText.of(issuer.getCertificate().getStatus()),
                            Text.of(issuer.getCertificate().getNotAfter()),
                            describe(issuer.getPolicy())))
                    .toList();
            context.output()
                    .result(
                            Fields.of("issuers", issuers),
                            Text.table(List.of("NAME", "PARENT", "ALGORITHM", "STATUS", "EXPIRES", "CERTIFIES"), rows));
            return Exit.SUCCESS;
        }
    }

    @Command(name = "policy", description = "Change which keys an issuer certifies. What is not given stays.")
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
            return print(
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

    private static Exit print(Context context, IssuerDetails issuer) {
        Certificate certificate = issuer.getCertificate();
        context.output()
                .result(
                        issuer,
                        Text.labelled("issuer", issuer.getName()),
                        Text.labelled("subject", certificate.getSubject()),
                        Text.labelled("serial", certificate.getSerial()),
                        Text.labelled("algorithm", certificate.getAlgorithm()),
                        Text.labelled("signed by", certificate.getIssuer()),
                        Text.labelled("status", FieldText.of(certificate.getStatus())),
                        Text.labelled("expires", Text.of(certificate.getNotAfter())),
                        Text.labelled("anchor", Text.of(certificate.getAnchor())),
                        Text.labelled("certifies", describe(issuer.getPolicy())));
        return Exit.SUCCESS;
    }

    private static String describe(IssuerPolicy policy) {
        return policy.getAlgorithmsCount() > 0
                ? "only " + String.join(", ", policy.getAlgorithmsList())
                : PolicyOptions.describe(AlgorithmRules.general(policy));
    }
}
