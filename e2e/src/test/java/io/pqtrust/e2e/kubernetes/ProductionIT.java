package io.pqtrust.e2e.kubernetes;

import static io.pqtrust.e2e.kubernetes.CommandResult.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.devstack.fabric.FabricNetwork;
import io.pqtrust.devstack.process.Supervisor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Two members follow docs/operating/deployment.md from empty databases, on Fabric. The first's chaincode runs from its image. */
@Tag("kubernetes")
@ExtendWith(Cluster.Shared.class)
class ProductionIT {
    private static final String BANK_A = "bank-a";
    private static final String BANK_B = "bank-b";
    private static final String CHAINCODE = "chaincode";

    /** What the test peers' TLS needs, and fewer and cheaper JVMs for a small machine. */
    private static final List<String> HERE = List.of(
            "--set=ledger.fabric.clientTls.existingSecret=pqtrust-fabric-client-tls",
            "--set=ledger.fabric.tlsNames={localhost},kex.autoscaling.minReplicas=1,ledgerAdapter.replicas=1",
            "--set=pods.extraEnv[0].name=JAVA_TOOL_OPTIONS,pods.extraEnv[0].value=-XX:TieredStopAtLevel=1");

    private final Cluster cluster;

    ProductionIT(Cluster cluster) {
        this.cluster = cluster;
    }

    @Test
    void a_member_without_a_ca_passes_the_story_and_an_outage_fails_no_probe() throws Exception {
        Path dir = cluster.directory("fabric");
        try (var supervisor = new Supervisor(dir, IO::println);
                AutoCloseable _ = cluster.node::clear) {
            FabricNetwork fabric = FabricNetwork.start(
                    dir.resolve("network"),
                    20_000,
                    List.of(FabricNetwork.CHANNEL),
                    supervisor,
                    IO::println,
                    this::hostChaincode);
            try (var first = new Prerequisites(cluster, BANK_A, 21_000, fabric.adapterEnvironment(FabricNetwork.ORG1));
                    var second =
                            new Prerequisites(cluster, BANK_B, 21_010, fabric.adapterEnvironment(FabricNetwork.ORG2))) {
                assertThat(install(BANK_A, "production")).contains("THE TRUST LIST IS MISSING");
                Map<String, String> operator = cluster.client(BANK_A);
                Path trustList = found(operator);
                pin(BANK_A, trustList);
                cluster.node.refreshVolumes(BANK_A);
                cluster.node.helmTest(BANK_A, "pqtrust");
                operator.put("PQTRUST_TRUST", trustList.toString());
                operator.put("PQTRUST_KEX_PUBLIC_URL", "https://kex.bank-a.example.com");
                operator.put("PQTRUST_KEX_AUDIENCE", "kex.bank-a.example.com");
                Cluster.tellStory(operator);

                pin(BANK_B, trustList);
                assertThat(install(BANK_B, "member")).doesNotContain("THE TRUST LIST IS MISSING");
                assertThat(cluster.node.in(BANK_B, "ca-service")).isEmpty();
                cluster.node.helmTest(BANK_B, "pqtrust");
                Cluster.tellStory(throughMember(operator));

                assertThat(cluster.node.in(CHAINCODE).getFirst().log()).contains("Cryptography: native");
                first.stopKafka();
                second.stopKafka();
                supervisor.close();
                for (String member : List.of(BANK_A, BANK_B)) {
                    assertProbesPassThoughUnhealthy(member);
                }
            }
        }
    }

    private String install(String member, String values) throws Exception {
        String notes = cluster.api.helm(member, "install", "pqtrust", ApiServer.values(values), HERE);
        cluster.node.serve(member, Set.of());
        cluster.node.deploy(member);
        return notes;
    }

    private Path found(Map<String, String> operator) throws IOException {
        Path dir = cluster.directory("founding");
        Path trustList = dir.resolve("trust-list.pem");
        CommandResult.run(
                System.getenv("OPENSSL"), "genpkey", "-algorithm", "ML-DSA-65", "-out", dir.resolve("governance.key"));
        Cluster.pqtrust(operator, "issuer", "show", "root", "-o", dir.resolve("root.pem"));
        Cluster.pqtrust(
                operator,
                "trust",
                "init",
                "banks",
                "--add-root",
                dir.resolve("root.pem"),
                "--allow-any-name",
                "--organisation",
                "Org1MSP",
                "--key",
                dir.resolve("governance.key"),
                "-o",
                trustList);
        return trustList;
    }

    private void pin(String member, Path trustList) {
        cluster.api.kubectl(member, "create", "configmap", "pqtrust-trust-list", "--from-file", trustList);
    }

    /** The member's users enrol at the other's CA, and do all else through their own kex-service. */
    private Map<String, String> throughMember(Map<String, String> operator) throws IOException {
        Map<String, String> member = cluster.client(BANK_B);
        Path bothCas = Files.writeString(
                Path.of(member.get("PQTRUST_TLS_TRUST")),
                Files.readString(Path.of(operator.get("PQTRUST_TLS_TRUST"))),
                StandardOpenOption.APPEND);
        Map<String, String> settings = new HashMap<>(operator);
        settings.put("PQTRUST_KEX_URL", member.get("PQTRUST_KEX_URL"));
        settings.put("PQTRUST_KEX_TOKEN", member.get("PQTRUST_KEX_TOKEN"));
        settings.put("PQTRUST_KEX_PUBLIC_URL", "https://kex.bank-b.example.com");
        settings.put("PQTRUST_KEX_AUDIENCE", "kex.bank-b.example.com");
        settings.put("PQTRUST_TLS_TRUST", bothCas.toString());
        return settings;
    }

    private void assertProbesPassThoughUnhealthy(String member) {
        Pod adapter = cluster.node.in(member, "ledger-adapter").getFirst();
        await("the adapter to notice")
                .until(() -> adapter.management("/actuator/health").isEmpty());
        for (Pod pod : cluster.node.in(member)) {
            assertThat(List.of("startupProbe", "readinessProbe", "livenessProbe"))
                    .allMatch(pod::passes);
            assertThat(pod.log()).doesNotContain(Prerequisites.KAFKA_PASSWORD);
        }
    }

    private boolean hostChaincode(String organisation, Map<String, String> settings) {
        if (!organisation.equals(FabricNetwork.ORG1)) {
            return false;
        }
        ApiServer api = cluster.api;
        api.namespace(CHAINCODE);
        api.kubectl(
                CHAINCODE,
                "create",
                "configmap",
                "pqtrust-chaincode",
                "--from-literal=PQCA_ID=" + settings.get("PQCA_ID"),
                "--from-literal=PQUSER_ID=" + settings.get("PQUSER_ID"),
                "--from-literal=PQATTEST_ID=" + settings.get("PQATTEST_ID"),
                "--from-literal=PQVAULT_ID=" + settings.get("PQVAULT_ID"),
                "--from-literal=PQPROOF_ID=" + settings.get("PQPROOF_ID"));
        api.kubectl(
                CHAINCODE,
                "create",
                "secret",
                "generic",
                "pqtrust-chaincode-tls",
                "--from-file=tls.crt=" + settings.get("CHAINCODE_TLS_CERT"),
                "--from-file=tls.key=" + settings.get("CHAINCODE_TLS_KEY"),
                "--from-file=ca.crt=" + settings.get("CHAINCODE_CLIENT_CA_CERT"));
        api.kubectl(CHAINCODE, "apply", "-k", CommandResult.CHECKOUT.resolve("k8s/chaincode"));
        try {
            cluster.node.serve(CHAINCODE, Set.of());
            cluster.node.deploy(CHAINCODE);
            InetAddress service = InetAddress.getAllByName("pqtrust-chaincode.chaincode.svc")[0];
            // The dev stack's packages name loopback.
            for (var contract : Map.of("PQCA", 9998, "PQUSER", 9999, "PQATTEST", 9995, "PQVAULT", 9996, "PQPROOF", 9997)
                    .entrySet()) {
                cluster.network.balance(
                        "127.0.0.1",
                        URI.create("//" + settings.get(contract.getKey() + "_SERVER_ADDRESS"))
                                .getPort(),
                        () -> List.of(new InetSocketAddress(service, contract.getValue())));
            }
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        return true;
    }
}
