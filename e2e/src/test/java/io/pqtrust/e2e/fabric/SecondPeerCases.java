package io.pqtrust.e2e.fabric;

import static io.pqtrust.devstack.fabric.FabricNetwork.CHANNEL;
import static io.pqtrust.devstack.fabric.FabricNetwork.ORG1;
import static io.pqtrust.e2e.fabric.TestNetwork.batch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pqtrust.adapter.fabric.FabricConnection;
import io.pqtrust.adapter.fabric.FabricSettings;
import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.BlockFollower;
import io.pqtrust.adapter.ledger.HashedBlock;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.devstack.process.Supervisor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Org1 gains a second peer, which joins from a snapshot. It is stalled at first, and then catches up. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class SecondPeerCases {
    private static final String NO_GATEWAY = "the peers of Fabric 2.3 have no Gateway of their own";

    private final TestNetwork network;
    private final List<FabricConnection> connections = new ArrayList<>();
    private Path dir;
    private Supervisor owner;
    private Path snapshot;
    private String first;
    private String second;

    /** The first block that is not in the snapshot. */
    private long afterSnapshot;

    SecondPeerCases(TestNetwork network) {
        this.network = network;
    }

    @BeforeAll
    void joinStalled(@TempDir Path dir) {
        this.dir = dir;
        first = network.settings(ORG1).get("PQTRUST_FABRIC_PEER");
        afterSnapshot = network.settle();
        snapshot = network.nodes().snapshot();
        addBlock();
        start(true);
    }

    @AfterAll
    void stop() {
        connections.forEach(FabricConnection::close);
        if (owner != null) {
            owner.close();
        }
    }

    @Test
    @Order(1)
    void a_reader_that_waits_at_a_stalled_peer_is_moved_to_the_other() throws Exception {
        Ledger ledger = ledger(second, first);
        try (Ledger.Blocks blocks = ledger.blocks(afterSnapshot)) {
            CompletableFuture<Block> waiting = CompletableFuture.supplyAsync(
                    () -> {
                        try {
                            return blocks.next();
                        } catch (LedgerException moved) {
                            blocks.close();
                            return blocks.next();
                        }
                    },
                    Thread.ofPlatform().daemon()::start);
            ledger.leaveStalledPeer();
            assertThat(ledger.peers().getFirst().detail()).contains("joined from a snapshot, and has no block yet");
            assertThat(waiting).isNotDone();

            ledger.leaveStalledPeer();

            assertThat(waiting.get().number()).isEqualTo(afterSnapshot);
            assertThat(ledger.stall()).isEmpty();
        }
    }

    @Test
    @Order(2)
    void a_stalled_peer_is_reported_though_its_gateway_states_the_full_height() {
        assumeTrue(network.nodes().hasGateway(), NO_GATEWAY);
        Ledger ledger = ledger(second);
        patiently().until(() -> ledger.height() == afterSnapshot + 1);

        ledger.leaveStalledPeer();
        ledger.leaveStalledPeer();

        assertThat(ledger.stall())
                .get()
                .asString()
                .contains(second + " stays behind, with " + afterSnapshot + " blocks", "has " + (afterSnapshot + 1));
    }

    @Test
    @Order(3)
    void an_audit_reads_the_whole_chain_though_the_first_peer_has_no_block() {
        assertUnbroken(ledger(second, first));
    }

    @Test
    @Order(4)
    void once_it_has_caught_up_it_serves_the_blocks_after_the_snapshot() {
        Ledger ledger = ledger(second);
        owner.close();
        start(false);
        addBlock();

        try (var blocks = new BlockFollower(ledger)) {
            assertThat(blocks.read(afterSnapshot).transactions()).hasSize(1);
            assertThat(blocks.read(afterSnapshot + 1).transactions()).hasSize(1);
        }
        ledger.leaveStalledPeer();
        ledger.leaveStalledPeer();
        assertThat(ledger.stall()).isEmpty();
        assertThat(ledger.missingBlocks(afterSnapshot)).isEmpty();
    }

    @Test
    @Order(5)
    void alone_it_says_which_blocks_are_missing_and_what_to_do() {
        Ledger ledger = ledger(second);
        String[] advice = {
            "blocks 0 to " + (afterSnapshot - 1) + " of " + CHANNEL,
            second + " joined from a snapshot",
            "add to PQTRUST_FABRIC_PEER",
            "genesis block"
        };

        try (Ledger.Blocks blocks = ledger.blocks(0)) {
            ProblemException refusal = catchThrowableOfType(ProblemException.class, blocks::next);
            assertThat(refusal).hasMessageContainingAll(advice);
            assertThat(refusal.problemCode()).isEqualTo(ProblemCode.MISSING_DEPENDENCY);
        }
        assertThatThrownBy(() -> ledger.examine(0, afterSnapshot + 1, block -> true))
                .hasMessageContainingAll(advice);
        ledger.leaveStalledPeer();
        assertThat(ledger.missingBlocks(0)).get().asString().contains(advice);
    }

    @Test
    @Order(6)
    void a_rebuild_reads_early_blocks_from_the_other_peer_and_then_follows_new_ones() {
        Ledger ledger = ledger(second, first);
        long height = network.settle();

        try (Ledger.Blocks blocks = ledger.blocks(0)) {
            for (long number = 0; number < height; number++) {
                assertThat(blocks.next().number()).isEqualTo(number);
            }
            addBlock();
            assertThat(blocks.next().number()).isEqualTo(height);
        }
        ledger.leaveStalledPeer();
        assertThat(ledger.missingBlocks(0)).isEmpty();
        assertUnbroken(ledger);
    }

    @Test
    @Order(7)
    void it_knows_the_channels_capabilities_without_the_configuration_block() {
        assumeTrue(network.nodes().hasGateway(), NO_GATEWAY);
        Ledger ledger = ledger(second);
        // A Gateway answers a query itself once no other peer is ahead of it.
        long last = network.settle() - 1;
        try (Ledger.Blocks blocks = ledger.blocks(last)) {
            blocks.next();
        }

        assertThat(ledger.purges()).isEqualTo(network.nodes().canPurge());
    }

    private void assertUnbroken(Ledger ledger) {
        long height = network.settle();
        List<HashedBlock> chain = new ArrayList<>();
        ledger.examine(0, height, chain::add);

        assertThat(chain).hasSize((int) height);
        for (int number = 1; number < height; number++) {
            assertThat(chain.get(number).previousHash())
                    .isEqualTo(chain.get(number - 1).hash());
        }
    }

    private void start(boolean stalled) {
        owner = new Supervisor(dir, IO::println);
        second = network.nodes().startSecondPeer(owner, snapshot, stalled);
    }

    private void addBlock() {
        network.submit(ORG1, PqCa.NAME, Contract.SUBMIT, batch(List.of()));
    }

    private Ledger ledger(String... peers) {
        Map<String, String> settings = new HashMap<>(network.settings(ORG1));
        settings.put("PQTRUST_FABRIC_PEER", String.join(",", peers));
        connections.add(new FabricConnection(FabricSettings.read(settings::get)));
        return connections.getLast().ledger(CHANNEL);
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofMinutes(1)).ignoreExceptionsInstanceOf(LedgerException.class);
    }
}
