package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pqtrust.client.PqTrust;
import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.audit.AuditListener;
import io.pqtrust.client.audit.AuditReport;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.fabric.FabricNetwork;
import io.pqtrust.devstack.postgres.Database;
import io.pqtrust.devstack.process.ChildSpec;
import io.pqtrust.devstack.process.ReadinessProbes;
import io.pqtrust.devstack.process.Supervisor;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A further ledger-adapter, on an empty database and a peer that joined from a snapshot. It runs late, as it adds a peer. */
@StackTest
@Tag("fabric")
@Order(Integer.MAX_VALUE - 2)
class SnapshotIT {
    private static final String ADAPTER = "ledger-adapter";

    private final Stack stack;
    private final int port = FreePorts.find();
    private final String url = "http://127.0.0.1:" + port;

    SnapshotIT(Stack stack) {
        this.stack = stack;
    }

    @Test
    void a_rebuild_and_an_audit_say_what_they_need_and_succeed_once_a_peer_with_every_block_is_listed(
            @TempDir Path dir) {
        FabricNetwork network = stack.running().fabric().orElseThrow();
        assumeTrue(network.hasGateway(), "the peers of Fabric 2.3 have no Gateway of their own");
        stack.enroll("early");
        Path snapshot = network.snapshot();
        stack.enroll("late");
        long records = records(stack.client());
        Database database = stack.running().postgres().database("rebuilt_adapter");
        Map<String, String> settings = new HashMap<>(stack.running().environment());
        settings.put("PQTRUST_LEDGER_URL", url);

        try (var peer = new Supervisor(dir.resolve("peer"), IO::println);
                PqTrust client = stack.clientSettings().environment(settings).build()) {
            String second = network.startSecondPeer(peer, snapshot, false);
            String[] advice = {
                "blocks 0 to " + snapshot.getFileName(), second + " joined from a snapshot", "genesis block"
            };

            try (var _ = startAdapter(dir, database, second)) {
                Timeouts.await("the lack to show").untilAsserted(() -> {
                    Rest.Answer health = new Rest(url, Map.of()).get("/actuator/health");
                    assertThat(health.status()).isEqualTo(503);
                    assertThat(health.body()).contains(advice);
                });
                assertThat(records(client)).isZero();
                assertThatThrownBy(() -> client.auditor().run(AuditListener.NONE))
                        .isInstanceOf(PqTrustException.class)
                        .hasMessageContainingAll(advice);
            }

            try (var _ = startAdapter(dir, database, second + "," + network.peerAddress(FabricNetwork.ORG1))) {
                Timeouts.await("the rebuild").until(() -> records(client) >= records);
                Timeouts.await("a good check")
                        .until(() -> client.ledger().check().getOk());
                AuditReport report = client.auditor().run(AuditListener.NONE);
                assertThat(report.discrepancies()).isEmpty();
                assertThat(report.blocks())
                        .isGreaterThan(Long.parseLong(snapshot.getFileName().toString()));
            }
        }
    }

    private Supervisor startAdapter(Path dir, Database database, String peers) {
        Map<String, String> settings = new HashMap<>(stack.running().serviceEnvironment(ADAPTER));
        settings.putAll(Map.of(
                "SERVER_PORT", String.valueOf(port),
                "SPRING_GRPC_SERVER_PORT", String.valueOf(port + 1),
                "SPRING_DATASOURCE_URL", database.jdbcUrl(),
                "SPRING_DATASOURCE_USERNAME", database.username(),
                "SPRING_DATASOURCE_PASSWORD", database.password(),
                "PQTRUST_TOPIC_PREFIX", "rebuilt.",
                "PQTRUST_FABRIC_PEER", peers));
        var owner = new Supervisor(dir.resolve("adapter"), IO::println);
        try {
            owner.awaitReady(
                    owner.start(new ChildSpec(ADAPTER, stack.running().serviceCommand(ADAPTER), settings, dir)),
                    Timeouts.LIMIT,
                    () -> ReadinessProbes.get(url + "/actuator/health/readiness")
                            .isPresent());
            return owner;
        } catch (RuntimeException e) {
            owner.close();
            throw e;
        }
    }

    private static long records(PqTrust client) {
        return client.ledger().status().getChannels(0).getRecords();
    }
}
