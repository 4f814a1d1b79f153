package io.pqtrust.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.devstack.postgres.Postgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One {@code helm install} of the evaluation values, with two replicas of each service. */
@Tag("kubernetes")
@ExtendWith(Cluster.Shared.class)
class EvaluationIT {
    private static final String NAMESPACE = "evaluation";

    private final Cluster cluster;

    EvaluationIT(Cluster cluster) {
        this.cluster = cluster;
    }

    @Test
    void it_passes_the_story_and_a_rolling_restart_fails_no_call() throws Exception {
        ApiServer api = cluster.api;
        Node node = cluster.node;
        api.namespace(NAMESPACE);
        api.helm(
                NAMESPACE,
                "install",
                "pqtrust",
                ApiServer.values("evaluation"),
                "--set=ca.replicas=2,kex.replicas=2,ledgerAdapter.replicas=2");
        node.serve(NAMESPACE, Set.of("pqtrust-postgresql", "pqtrust-kafka"));

        try (Postgres _ = postgres();
                Broker _ = kafka();
                AutoCloseable _ = node::clear) {
            node.deploy(NAMESPACE);
            JsonNode founding = api.list(NAMESPACE, "jobs").getFirst().at("/spec/template");
            node.complete(NAMESPACE, founding);
            node.refreshVolumes(NAMESPACE);
            node.helmTest(NAMESPACE, "pqtrust");

            assertThat(node.in(NAMESPACE, "ca-service"))
                    .filteredOn(pod -> pod.log().contains("Made the root"))
                    .hasSize(1);
            assertThat(node.in(NAMESPACE))
                    .hasSize(6)
                    .allSatisfy(pod -> assertThat(
                                    pod.management("/actuator/prometheus").orElseThrow())
                            .containsPattern("pqtrust_crypto_engine_info\\{.*engine=\"native\""));

            String trustList = api.secret(NAMESPACE, "pqtrust-consortium", "trust-list.pem");
            node.complete(NAMESPACE, founding);
            assertThat(api.secret(NAMESPACE, "pqtrust-consortium", "trust-list.pem"))
                    .isEqualTo(trustList);

            Map<String, String> client = cluster.client(NAMESPACE);
            client.put(
                    "PQTRUST_TRUST",
                    Files.writeString(cluster.directory(NAMESPACE).resolve("trust-list.pem"), trustList)
                            .toString());
            Cluster.tellStory(client);

            try (var traffic = new Traffic(client)) {
                traffic.awaitRound();
                restartEachInTurn(node);
                traffic.awaitRound();
            }
        }
    }

    /** The three Deployments roll at once, as after {@code helm upgrade}, and each one pod at a time. */
    private static void restartEachInTurn(Node node) throws Exception {
        List<Pod> old = node.in(NAMESPACE);
        try (ExecutorService rollouts = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Callable<String>> services = Prerequisites.SERVICES.stream()
                    .<Callable<String>>map(service -> () -> {
                        for (Pod pod : node.in(NAMESPACE, service)) {
                            node.replace(pod);
                        }
                        return service;
                    })
                    .toList();
            for (Future<String> rollout : rollouts.invokeAll(services)) {
                rollout.get();
            }
        }
        assertThat(node.in(NAMESPACE)).hasSameSizeAs(old).doesNotContainAnyElementsOf(old);
    }

    /** PostgreSQL's image cannot be pulled here, so the dev stack's server runs the chart's script, as psql would. */
    private Postgres postgres() throws Exception {
        Path dir = cluster.directory(NAMESPACE);
        Postgres postgres = Postgres.start(dir, 5432);
        NamespaceConfig stored = NamespaceConfig.read(cluster.api, NAMESPACE);
        JsonNode pod = pod("postgresql");
        Map<String, String> environment = stored.environment(pod.at("/containers/0"));
        try (Connection admin = Prerequisites.superuser(dir, 5432);
                Statement sql = admin.createStatement()) {
            String password = "";
            for (String line : stored.files(pod.at("/volumes/2"))
                    .get("databases.sql")
                    .lines()
                    .toList()) {
                if (line.startsWith("\\getenv password ")) {
                    password = environment.get(line.substring(line.lastIndexOf(' ') + 1));
                } else {
                    sql.execute(line.replace(":'password'", "'" + password + "'"));
                }
            }
        }
        return postgres;
    }

    /** Nor can Kafka's, so the dev stack's broker gets the chart's settings, on loopback. */
    private Broker kafka() throws Exception {
        String settings = NamespaceConfig.read(cluster.api, NAMESPACE)
                .files(pod("kafka").at("/volumes/1"))
                .get("server.properties");
        return new Broker(
                cluster.directory(NAMESPACE + "/kafka"), settings.replace("PLAINTEXT://:", "PLAINTEXT://127.0.0.1:"));
    }

    private JsonNode pod(String server) {
        return JsonMapper.shared()
                .readTree(cluster.api.kubectl(NAMESPACE, "get", "statefulset", "pqtrust-" + server, "-o", "json"))
                .at("/spec/template/spec");
    }
}
