package io.pqtrust.e2e.kubernetes;

import static io.pqtrust.e2e.kubernetes.CommandResult.await;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.devstack.process.ChildSpec;
import io.pqtrust.devstack.process.ReadinessProbes;
import io.pqtrust.devstack.process.Supervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real kube-apiserver and etcd. It has no controllers, so it stores and validates, and runs nothing. */
final class ApiServer implements AutoCloseable {
    static final Path CHART = CommandResult.CHECKOUT.resolve("helm/pqtrust");

    /** The first address of the Services' range, which the server's certificate names. */
    static final String ADDRESS = "10.96.0.1";

    private static final int PORT = 6443;

    private final Path dir;
    private final Supervisor supervisor;

    ApiServer(Path dir, Network network) throws IOException {
        this.dir = dir;
        supervisor = new Supervisor(dir, IO::println);
        String token = UUID.randomUUID().toString();
        Files.writeString(dir.resolve("tokens.csv"), token + ",admin,admin,system:masters\n");
        CommandResult.run(System.getenv("OPENSSL"), "genrsa", "-out", dir.resolve("accounts.key"));
        Files.writeString(dir.resolve("kubeconfig"), """
                apiVersion: v1
                kind: Config
                current-context: test
                contexts: [{name: test, context: {cluster: test, user: admin}}]
                clusters: [{name: test, cluster: {server: "https://127.0.0.1:%d", certificate-authority: apiserver.crt}}]
                users: [{name: admin, user: {token: %s}}]
                """.formatted(PORT, token));
        Files.setPosixFilePermissions(dir.resolve("kubeconfig"), PosixFilePermissions.fromString("rw-------"));
        start("etcd --data-dir=etcd --unsafe-no-fsync --listen-client-urls=http://127.0.0.1:2379"
                + " --advertise-client-urls=http://127.0.0.1:2379 --listen-peer-urls=http://127.0.0.1:2380");
        start("kube-apiserver --etcd-servers=http://127.0.0.1:2379 --cert-dir=. --secure-port=" + PORT
                + " --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --endpoint-reconciler-type=none"
                + " --service-cluster-ip-range=10.96.0.0/16 --token-auth-file=tokens.csv --authorization-mode=RBAC"
                + " --service-account-issuer=https://kubernetes.default.svc --service-account-key-file=accounts.key"
                + " --service-account-signing-key-file=accounts.key");
        supervisor.await(
                "kube-apiserver",
                CommandResult.PATIENCE,
                () -> ReadinessProbes.listens(PORT)
                        && attempt("", "kubectl", "get", "--raw=/readyz").status() == 0);
        network.claim(ADDRESS, "kubernetes.default.svc");
        network.forward(ADDRESS, 443, PORT);
        declareOperatorsTypes();
    }

    Path certificate() {
        return dir.resolve("apiserver.crt");
    }

    /** Makes a namespace that admits only what meets the {@code restricted} level. */
    void namespace(String name) {
        attempt("""
                apiVersion: v1
                kind: Namespace
                metadata:
                  name: %1$s
                  labels: {pod-security.kubernetes.io/enforce: restricted, pod-security.kubernetes.io/warn: restricted}
                ---
                apiVersion: v1
                kind: ServiceAccount
                metadata: {name: default, namespace: %1$s}
                """.formatted(name), "kubectl", "apply", "-f-").succeeded();
    }

    String kubectl(String namespace, Object... arguments) {
        return attempt("", "kubectl", "-n", namespace, arguments).succeeded();
    }

    String helm(String namespace, Object... arguments) {
        return attempt("", "helm", "-n", namespace, arguments).succeeded();
    }

    List<JsonNode> list(String namespace, String types) {
        return items(kubectl(namespace, "get", types, "-o", "json"));
    }

    static List<JsonNode> items(String list) {
        return JsonMapper.shared().readTree(list).path("items").valueStream().toList();
    }

    /** One value of a Secret. */
    String secret(String namespace, String name, String key) {
        JsonNode secret = JsonMapper.shared().readTree(kubectl(namespace, "get", "secret", name, "-o", "json"));
        return new String(
                Base64.getDecoder().decode(secret.required("data").required(key).asString()), UTF_8);
    }

    static List<Object> values(String set) {
        return List.of(CHART, "--values", CHART.resolve("values-" + set + ".yaml"));
    }

    /** Runs helm or kubectl, with no settings but this server's. */
    CommandResult attempt(String input, Object... command) {
        return CommandResult.attempt(
                Map.of("KUBECONFIG", dir.resolve("kubeconfig").toString(), "HOME", dir.toString()), input, command);
    }

    @Override
    public void close() {
        supervisor.close();
    }

    private void start(String command) {
        List<String> words = List.of(command.split(" "));
        supervisor.start(new ChildSpec(words.getFirst(), words, Map.of(), dir));
    }

    /** The operators are not installed, so these stand-ins take any spec. */
    private void declareOperatorsTypes() {
        String types = Stream.of(
                        "ServiceMonitor.monitoring.coreos.com",
                        "PrometheusRule.monitoring.coreos.com",
                        "Cluster.postgresql.cnpg.io",
                        "Database.postgresql.cnpg.io",
                        "Kafka.kafka.strimzi.io",
                        "KafkaNodePool.kafka.strimzi.io",
                        "KafkaTopic.kafka.strimzi.io",
                        "KafkaUser.kafka.strimzi.io")
                .map(type -> type.split("\\.", 2))
                .map(type -> """
                        apiVersion: apiextensions.k8s.io/v1
                        kind: CustomResourceDefinition
                        metadata: {name: %2$ss.%3$s}
                        spec:
                          group: %3$s
                          scope: Namespaced
                          names: {kind: %1$s, plural: %2$ss}
                          versions:
                            - name: v1
                              served: true
                              storage: true
                              schema:
                                openAPIV3Schema:
                                  type: object
                                  properties: {spec: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                        """.formatted(type[0], type[0].toLowerCase(Locale.ROOT), type[1]))
                .collect(Collectors.joining("---\n"));
        attempt(types, "kubectl", "create", "-f-").succeeded();
        await("the types to be served")
                .until(() -> attempt(types, "kubectl", "wait", "--for=condition=Established", "-f-")
                                .status()
                        == 0);
    }
}
