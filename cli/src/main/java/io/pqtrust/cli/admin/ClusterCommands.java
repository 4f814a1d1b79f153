package io.pqtrust.cli.admin;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.Policy;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.api.record.v1.TrustedRoot;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.trust.RootNames;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.trust.TrustListDraft;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "cluster",
        description = "What the Helm chart runs inside a Kubernetes cluster.",
        subcommands = {ClusterCommands.Found.class, ClusterCommands.Wait.class},
        footer = "pqtrust cluster wait http://pqtrust-ca-service:9464/actuator/health")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class ClusterCommands {
    private static final Duration PATIENCE = Duration.ofMinutes(4);
    private static final Duration PAUSE = Duration.ofSeconds(1);

    @Command(
            name = "found",
            description = "For evaluation: found a consortium of one on the CA's root, and keep it in a new Secret.",
            footer = "pqtrust cluster found banks --organisation Org1MSP --secret pqtrust-trust --release pqtrust")
    static final class Found implements Action {
        @Parameters(paramLabel = "CONSORTIUM", description = "Its id, as the CA's PQTRUST_CONSORTIUM has it.")
        private String consortium;

        @Option(
                names = "--organisation",
                required = true,
                paramLabel = "MSP",
                description = "Who may write under the root.")
        private String organisation;

        @Option(
                names = "--secret",
                required = true,
                paramLabel = "NAME",
                description = "Gets the trust list and its governance key, unless it exists.")
        private String secret;

        @Option(
                names = "--release",
                required = true,
                paramLabel = "NAME",
                description = "The Helm release to label it with.")
        private String release;

        @Mixin
        private RootNames names = new RootNames();

        @Override
        public Exit run(Context context) {
            KubernetesApi api = KubernetesApi.ofThisPod(context);
            Certificate root =
                    retrying(context, () -> context.client().issuers().certificate("root"));
            PrivateKey governor = PrivateKey.generate(Catalogue.ML_DSA_65);
            TrustList list = TrustList.newBuilder()
                    .setConsortium(consortium)
                    .setThreshold(1)
                    .setPolicy(Policy.newBuilder().setMinimumLevel(1))
                    .addGovernanceKeys(ByteString.copyFrom(governor.publicKey().encoded()))
                    .addRoots(names.applyTo(TrustedRoot.newBuilder()
                            .setOrganisation(organisation)
                            .setCertificate(ByteString.copyFrom(root.der()))))
                    .build();
            // One object holds both, so a second run can never leave a list without its key.
            boolean created = api.createSecret(
                    secret,
                    Fields.of("app.kubernetes.io/instance", release),
                    Fields.of("governance.key", PrivateKeyFile.unencrypted(governor))
                            .and(
                                    "trust-list.pem",
                                    TrustListDraft.afterAllowingAnyName(List.of(), list, names.unconfined(root))
                                            .signedBy(governor)
                                            .file()));
            return context.result(
                    Fields.of("secret", secret).and("created", created),
                    created
                            ? "Founded " + consortium + " on " + root.subject() + ", in the Secret " + secret
                            : "The Secret " + secret + " exists; nothing was changed");
        }
    }

    @Command(
            name = "wait",
            description = "Wait until services are fully healthy, or say why they are not.",
            footer = "pqtrust cluster wait http://pqtrust-ca-service:9464/actuator/health")
    static final class Wait implements Action {
        @Parameters(paramLabel = "URL", arity = "1..*", description = "A service's /actuator/health, over plain HTTP.")
        private List<URI> urls;

        @Override
        public Exit run(Context context) {
            try (HttpClient http = HttpClient.newHttpClient()) {
                for (URI url : urls) {
                    if (!"http".equals(url.getScheme()) || url.getHost() == null) {
                        throw Failure.usage(url + " must look like http://host:port/actuator/health");
                    }
                    context.note(retrying(context, () -> health(http, url)));
                }
            }
            return context.result(Fields.of("healthy", true), "All are healthy");
        }

        private static String health(HttpClient http, URI url) {
            HttpResponse<String> answer = KubernetesApi.send(http, HttpRequest.newBuilder(url));
            if (answer.statusCode() != HttpURLConnection.HTTP_OK) {
                throw new Failure(Exit.UNREACHABLE, "unhealthy", url + " answers " + answer.body());
            }
            return url + " is healthy";
        }
    }

    /** Pods start in no order, so what one needs may not be there yet. */
    private static <T> T retrying(Context context, Supplier<T> attempt) {
        Duration limit = Optional.ofNullable(context.options().timeout)
                .map(Duration::ofSeconds)
                .orElse(PATIENCE);
        long deadline = System.nanoTime() + limit.toNanos();
        while (true) {
            try {
                return attempt.get();
            } catch (RuntimeException e) {
                if (Failure.of(e).exit() != Exit.UNREACHABLE || System.nanoTime() - deadline > 0) {
                    throw e;
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }
}
