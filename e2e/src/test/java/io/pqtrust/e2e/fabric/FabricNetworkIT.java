package io.pqtrust.e2e.fabric;

import static io.pqtrust.chaincode.Contract.SUBMIT;
import static io.pqtrust.devstack.fabric.FabricNetwork.ORG1;
import static io.pqtrust.devstack.fabric.FabricNetwork.ORG2;
import static io.pqtrust.e2e.fabric.TestNetwork.batch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.protobuf.ByteString;
import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.StatusException;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.ClientCalls;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.adapter.ledger.LedgerException.Stage;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.fabric.FabricNetwork;
import io.pqtrust.devstack.process.Supervisor;
import io.pqtrust.pki.TestConsortium;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.hyperledger.fabric.protos.peer.ChaincodeGrpc;
import org.hyperledger.fabric.protos.peer.ChaincodeMessage;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The dev stack's network: its set-up, its restarts and its chaincode's TLS. */
@Tag("fabric")
@Tag("slow")
@Timeout(600)
class FabricNetworkIT {
    private final TestConsortium consortium = new TestConsortium();
    private final int firstPort = FreePorts.find();

    @TempDir
    Path dir;

    @Test
    void an_outage_is_reported_by_stage_and_a_restart_loses_nothing() {
        long height;
        try (TestNetwork network = new TestNetwork(dir, firstPort)) {
            network.submit(ORG1, PqCa.NAME, SUBMIT, batch(consortium.founding()));
            height = network.settle();
            Ledger ledger = network.ledger(ORG1);
            Ledger.Endorsed endorsed = ledger.endorse(PqCa.NAME, SUBMIT, batch(List.of()));
            try (Ledger.Blocks blocks = ledger.blocks(height)) {
                network.stopNodes();

                assertThat(stageOf(blocks::next)).isEqualTo(Stage.BLOCKS);
            }
            assertThat(stageOf(endorsed::submit)).isEqualTo(Stage.SUBMIT);
            assertThat(stageOf(() -> firstTrustList(ledger))).isEqualTo(Stage.EVALUATE);
            assertThatThrownBy(() -> ledger.endorse(PqCa.NAME, SUBMIT, batch(List.of())))
                    .hasMessageContainingAll("no endorsement", "the peer at 127.0.0.1:", "is unavailable");
        }

        try (TestNetwork network = new TestNetwork(dir, firstPort)) {
            assertThat(firstTrustList(network.ledger(ORG2)))
                    .isEqualTo(consortium.trustList().signed().toByteString());
            network.submit(
                    ORG1, PqCa.NAME, SUBMIT, batch(consortium.user("Alice").records()));
            assertThat(network.settle()).isEqualTo(height + 1);
        }
    }

    @Test
    void an_interrupted_set_up_carries_on() {
        // By the time Org2 installs its first package, Org1 has approved a definition that is not yet committed.
        Path installed = dir.resolve("fabric/org2/data/lifecycle/chaincodes");
        CompletableFuture<?> starting;
        try (Supervisor supervisor = new Supervisor(dir, IO::println)) {
            starting = CompletableFuture.runAsync(
                    () -> FabricNetwork.start(dir.resolve("fabric"), firstPort, supervisor, IO::println));
            supervisor.await(
                    "an installed package",
                    Duration.ofMinutes(5),
                    () -> starting.isDone()
                            || (Files.isDirectory(installed)
                                    && installed.toFile().list().length > 0));
        }
        assertThatThrownBy(starting::join)
                .cause()
                .isInstanceOf(DevStackException.class)
                .hasMessageContaining("stopped while starting");

        try (TestNetwork network = new TestNetwork(dir, firstPort)) {
            network.submit(ORG1, PqCa.NAME, SUBMIT, batch(consortium.founding()));

            assertThat(firstTrustList(network.ledger(ORG2)))
                    .isEqualTo(consortium.trustList().signed().toByteString());
        }
    }

    @Test
    void chaincode_talks_to_its_own_peer_alone() throws Exception {
        Path material = dir.resolve("fabric/material");
        Path peer = material.resolve("ordererOrganizations/org1-chaincode/orderers/peer.org1-chaincode/tls");
        Path user = material.resolve("peerOrganizations/org1/users/User1@org1/tls");
        try (var _ = new TestNetwork(dir, firstPort)) {
            assertThat(greeting(peer, peer.resolve("server.crt"), peer.resolve("server.key")))
                    .isEqualTo(ChaincodeMessage.Type.REGISTER);
            assertThatThrownBy(() -> greeting(peer, user.resolve("client.crt"), user.resolve("client.key")))
                    .isInstanceOf(StatusException.class);
            assertThatThrownBy(() -> greeting(peer)).isInstanceOf(StatusException.class);
        }
    }

    /** The first message from Org1's PqCa to a caller with that certificate and key, or with none. */
    private ChaincodeMessage.Type greeting(Path tls, Path... identity) throws Exception {
        TlsChannelCredentials.Builder credentials = TlsChannelCredentials.newBuilder()
                .trustManager(tls.resolve("ca.crt").toFile());
        if (identity.length > 0) {
            credentials.keyManager(identity[0].toFile(), identity[1].toFile());
        }
        ManagedChannel channel = Grpc.newChannelBuilderForAddress("127.0.0.1", firstPort + 14, credentials.build())
                .build();
        try {
            return ClientCalls.blockingBidiStreamingCall(channel, ChaincodeGrpc.getConnectMethod(), CallOptions.DEFAULT)
                    .read()
                    .getType();
        } finally {
            channel.shutdownNow();
        }
    }

    private static ByteString firstTrustList(Ledger ledger) {
        return ledger.evaluate(PqCa.NAME, PqCa.QUERY_TRUST_LIST, List.of(ByteString.copyFromUtf8("1")));
    }

    private static Stage stageOf(ThrowingCallable call) {
        return catchThrowableOfType(LedgerException.class, call).stage();
    }
}
