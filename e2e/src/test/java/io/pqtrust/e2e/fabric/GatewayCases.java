package io.pqtrust.e2e.fabric;

import static io.pqtrust.devstack.fabric.FabricNetwork.CHANNEL;
import static io.pqtrust.devstack.fabric.FabricNetwork.ORG1;
import static io.pqtrust.e2e.fabric.TestNetwork.batch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.fabric.FabricConnection;
import io.pqtrust.adapter.fabric.FabricSettings;
import io.pqtrust.adapter.ledger.CheckResult;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.adapter.ledger.LedgerException.Stage;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Outcomes;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.record.Records;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The adapter's client when a Gateway fails at each stage, in front of real peers. */
abstract class GatewayCases {
    private final TestNetwork network;
    private final TestConsortium consortium;
    private final List<FabricConnection> connections = new ArrayList<>();
    private FaultyGateway relay;
    private long height;

    GatewayCases(TestNetwork network, TestConsortium consortium) {
        this.network = network;
        this.consortium = consortium;
    }

    @BeforeEach
    void open() throws IOException {
        relay = new FaultyGateway(network.settings(ORG1));
        height = network.settle();
    }

    @AfterEach
    void close() {
        connections.forEach(FabricConnection::close);
        relay.close();
    }

    @Test
    void a_submit_that_times_out_but_commits_is_looked_up_and_not_sent_again() {
        var submits = new AtomicInteger();
        relay.onSubmit = passOn -> {
            submits.incrementAndGet();
            passOn.run();
            awaitBlocks(1);
            throw FaultyGateway.timeout();
        };

        endorse(withSecondPeer()).submit();

        assertThat(submits).hasValue(1);
        assertThat(network.settle()).isEqualTo(height + 1);
    }

    @Test
    void a_submit_that_was_lost_is_reported_and_may_be_repeated() {
        Ledger.Endorsed endorsed = endorse(ledger(relay.settings()));
        relay.onSubmit = passOn -> {
            throw FaultyGateway.timeout();
        };
        relay.statusesToLose.set(1);

        assertFails(Stage.SUBMIT, "may yet commit", endorsed::submit);
        assertThat(network.settle()).isEqualTo(height);

        relay.onSubmit = Runnable::run;
        endorsed.submit();
        awaitBlocks(1);
    }

    @Test
    void a_submit_that_one_peer_lost_goes_through_the_next() {
        relay.onSubmit = passOn -> {
            throw FaultyGateway.timeout();
        };

        endorse(withSecondPeer()).submit();

        awaitBlocks(1);
    }

    @Test
    void a_commit_status_that_is_lost_is_asked_for_again() {
        relay.statusesToLose.set(1);

        endorse(ledger(relay.settings())).submit();

        assertThat(relay.statusesToLose).hasValue(-1);
    }

    @Test
    void a_transaction_that_the_orderer_acknowledged_and_forgot_is_sent_again() {
        relay.onSubmit = _ -> relay.onSubmit = Runnable::run;
        relay.statusesToLose.set(2);

        endorse(ledger(relay.settings())).submit();

        assertThat(network.settle()).isEqualTo(height + 1);
    }

    @Test
    void after_an_outcome_that_never_arrives_the_next_try_finds_duplicates() {
        Ledger ledger = ledger(relay.settings());
        List<ByteString> arguments = batch(consortium.user("Alice").records());
        relay.statusesToLose.set(Integer.MAX_VALUE);
        var submits = new AtomicInteger();
        relay.onSubmit = passOn -> {
            passOn.run();
            awaitBlocks(submits.incrementAndGet());
        };

        assertFails(
                Stage.COMMIT_STATUS,
                "its outcome is not known",
                ledger.endorse(PqCa.NAME, Contract.SUBMIT, arguments)::submit);

        assertThat(submits).hasValue(2);
        ByteString again = ledger.endorse(PqCa.NAME, Contract.SUBMIT, arguments).result();
        assertThat(Records.stored(Outcomes.parser(), again.toByteArray()).getOutcomesList())
                .extracting(Outcome::getVerdict)
                .containsExactly(Verdict.VERDICT_DUPLICATE, Verdict.VERDICT_DUPLICATE);
    }

    @Test
    void a_transaction_that_the_peers_find_invalid_is_reported_with_their_code() {
        relay.beforeEndorse =
                request -> request.toBuilder().addEndorsingOrganizations(ORG1).build();

        assertFails(Stage.INVALID, "ENDORSEMENT_POLICY_FAILURE", endorse(ledger(relay.settings()))::submit);
    }

    @Test
    void a_peer_that_dies_after_the_endorsement_is_passed_over_and_named_by_a_check() {
        Ledger ledger = withSecondPeer();
        Ledger.Endorsed endorsed = endorse(ledger);
        relay.close();

        endorsed.submit();

        awaitBlocks(1);
        assertThat(ledger.peers()).extracting(CheckResult::ok).containsExactly(false, true);
    }

    @Test
    void a_block_stream_that_fails_is_opened_again_on_the_next_peer() {
        Ledger ledger = withSecondPeer();

        try (Ledger.Blocks blocks = ledger.blocks(1)) {
            assertFails(Stage.BLOCKS, "cannot read the blocks", blocks::next);
        }
        try (Ledger.Blocks blocks = ledger.blocks(1)) {
            assertThat(blocks.next().number()).isOne();
        }
    }

    @Test
    void a_peer_that_wants_a_client_certificate_is_unreachable_without_one() {
        Map<String, String> settings = new HashMap<>(network.settings(ORG1));
        settings.put("PQTRUST_FABRIC_PEER", network.nodes().peerAddress(ORG1));
        settings.keySet().removeAll(List.of("PQTRUST_FABRIC_TLS_CERT", "PQTRUST_FABRIC_TLS_KEY"));

        assertFails(Stage.EVALUATE, "set PQTRUST_FABRIC_TLS_CERT and", ledger(settings)::height);
    }

    private Ledger withSecondPeer() {
        Map<String, String> settings = relay.settings();
        settings.merge(
                "PQTRUST_FABRIC_PEER",
                network.settings(ORG1).get("PQTRUST_FABRIC_PEER"),
                (first, second) -> first + "," + second);
        return ledger(settings);
    }

    private Ledger ledger(Map<String, String> settings) {
        connections.add(new FabricConnection(FabricSettings.read(settings::get)));
        return connections.getLast().ledger(CHANNEL);
    }

    private Ledger.Endorsed endorse(Ledger ledger) {
        return ledger.endorse(
                PqCa.NAME, Contract.SUBMIT, batch(consortium.user("Alice").records()));
    }

    private void awaitBlocks(int count) {
        await().atMost(Duration.ofMinutes(2)).until(() -> network.settle() == height + count);
    }

    private static void assertFails(Stage stage, String message, ThrowingCallable call) {
        LedgerException failure = catchThrowableOfType(LedgerException.class, call);
        assertThat(failure).hasMessageContaining(message);
        assertThat(failure.stage()).isEqualTo(stage);
    }
}
