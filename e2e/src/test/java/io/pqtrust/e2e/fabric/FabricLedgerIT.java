package io.pqtrust.e2e.fabric;

import static io.pqtrust.chaincode.Contract.SUBMIT;
import static io.pqtrust.devstack.fabric.FabricNetwork.CHANNEL;
import static io.pqtrust.devstack.fabric.FabricNetwork.ORG1;
import static io.pqtrust.devstack.fabric.FabricNetwork.ORG2;
import static io.pqtrust.e2e.fabric.TestNetwork.batch;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.adapter.fabric.FabricConnection;
import io.pqtrust.adapter.fabric.FabricSettings;
import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.adapter.ledger.LedgerException.Stage;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.chaincode.PqUser;
import io.pqtrust.chaincode.PqVault;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hyperledger.fabric.client.CommitException;
import org.hyperledger.fabric.client.EndorseException;
import org.hyperledger.fabric.client.Proposal;
import org.hyperledger.fabric.protos.peer.TxValidationCode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What Fabric adds to the contracts: endorsement, validation and blocks. */
@Tag("fabric")
@Timeout(300)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FabricLedgerIT {
    private final TestConsortium consortium = new TestConsortium();
    private TestNetwork network;

    @BeforeAll
    void start(@TempDir Path dir) {
        network = new TestNetwork(dir, FreePorts.find());
        network.submit(ORG1, PqCa.NAME, SUBMIT, batch(consortium.founding()));
    }

    @AfterAll
    void stop() {
        if (network != null) {
            network.close();
        }
    }

    @Test
    void both_organisations_endorse_each_transaction() throws Exception {
        long from = network.settle();
        TestUser alice = consortium.user("Alice");
        LedgerRecord envelope = LedgerRecord.newBuilder()
                .setEnvelope(consortium.envelope(alice, alice).signed())
                .build();

        network.submit(ORG1, PqCa.NAME, SUBMIT, batch(alice.records()));
        network.submit(ORG2, PqUser.NAME, SUBMIT, batch(List.of(envelope)));

        try (var blocks = network.gateway(ORG2)
                .getNetwork(CHANNEL)
                .newBlockEventsRequest()
                .startBlock(from)
                .build()
                .getEvents()) {
            assertThat(FabricMessages.endorsers(blocks.next(), 0)).containsExactlyInAnyOrder(ORG1, ORG2);
            assertThat(FabricMessages.endorsers(blocks.next(), 0)).containsExactlyInAnyOrder(ORG1, ORG2);
        }
    }

    @Test
    void a_block_holds_a_certificate_and_an_envelope_once_and_the_other_member_reads_them_whole() {
        long from = network.settle();
        TestUser alice = consortium.user("Alice");
        LedgerRecord envelope = consortium.envelope(alice, alice).toRecord();

        network.submit(ORG1, PqCa.NAME, SUBMIT, batch(alice.records()));
        network.submit(ORG1, PqUser.NAME, SUBMIT, batch(List.of(envelope)));

        try (var blocks = network.gateway(ORG2)
                .getNetwork(CHANNEL)
                .newBlockEventsRequest()
                .startBlock(from)
                .build()
                .getEvents()) {
            assertThat(blocks.next().toByteString().toString(ISO_8859_1))
                    .containsOnlyOnce(alice.identity().toProto().getDer().toString(ISO_8859_1))
                    .containsOnlyOnce(alice.kem().toProto().getDer().toString(ISO_8859_1));
            assertThat(blocks.next().toByteString().toString(ISO_8859_1))
                    .containsOnlyOnce(envelope.getEnvelope().getPayload().toString(ISO_8859_1));
        }
        assertThat(transactionsSince(from))
                .flatExtracting(Block.Transaction::accepted)
                .containsExactly(alice.identity().toRecord(), alice.kem().toRecord(), envelope);
    }

    /** Release 0.1.0 submits in this way. */
    @Test
    void records_that_were_given_whole_in_the_argument_are_read_too() throws Exception {
        long from = network.settle();
        TestUser alice = consortium.user("Alice");

        proposal(alice).build().endorse().submit();

        network.settle();
        assertThat(transactionsSince(from))
                .flatExtracting(Block.Transaction::accepted)
                .isEqualTo(alice.records());
    }

    @Test
    void one_organisations_endorsement_is_invalid_and_never_read() {
        long from = network.settle();
        Proposal alone = proposal(consortium.user("Alice"))
                .setEndorsingOrganizations(ORG1)
                .build();

        CommitException refused = catchThrowableOfType(
                CommitException.class, () -> alone.endorse().submit());

        assertThat(refused.getCode()).isEqualTo(TxValidationCode.ENDORSEMENT_POLICY_FAILURE);
        assertThat(network.settle()).isEqualTo(from + 1);
        assertThat(transactionsSince(from)).isEmpty();
    }

    @Test
    void of_two_conflicting_transactions_only_the_first_is_read() {
        long from = network.settle();
        List<ByteString> arguments = batch(consortium.user("Alice").records());
        Ledger.Endorsed first = network.ledger(ORG1).endorse(PqCa.NAME, SUBMIT, arguments);
        Ledger.Endorsed second = network.ledger(ORG1).endorse(PqCa.NAME, SUBMIT, arguments);

        first.submit();

        assertThat(catchThrowableOfType(LedgerException.class, second::submit).stage())
                .isEqualTo(Stage.CONFLICT);
        assertThat(transactionsSince(from)).singleElement().satisfies(transaction -> {
            assertThat(transaction.contract()).isEqualTo(PqCa.NAME);
            assertThat(transaction.function()).isEqualTo(SUBMIT);
            assertThat(transaction.arguments()).isEqualTo(arguments);
            assertThat(transaction.event()).isEqualTo(first.result());
        });
    }

    @Test
    void a_swapped_confidential_contract_is_told_nothing_and_stops_no_other() {
        Map<String, String> settings = new HashMap<>(network.settings(ORG1));
        settings.put("PQTRUST_FABRIC_PINS", "pqvault:2:2");
        try (var connection = new FabricConnection(FabricSettings.read(settings::get))) {
            Ledger ledger = connection.ledger(CHANNEL);

            // Had the contract been asked, it would have refused this for its lack of an argument.
            LedgerException refused = catchThrowableOfType(
                    LedgerException.class,
                    () -> ledger.endorse(
                            PqVault.NAME,
                            PqVault.CHANGE,
                            List.of(),
                            Map.of(Contract.INPUT, ByteString.copyFromUtf8("secret"))));

            assertThat(refused.stage()).isEqualTo(Stage.PIN);
            assertThat(ledger.endorse(PqCa.NAME, SUBMIT, batch(consortium.founding()))
                            .result())
                    .isNotEmpty();
        }
    }

    @Test
    void a_backdated_transaction_is_not_endorsed() throws Exception {
        assertThat(backdated(Duration.ofSeconds(1)).endorse().getResult()).isNotEmpty();

        EndorseException refused = catchThrowableOfType(
                EndorseException.class, () -> backdated(Duration.ofMinutes(6)).endorse());

        assertThat(refused.getDetails())
                .isNotEmpty()
                .allSatisfy(detail -> assertThat(detail.getMessage()).contains("more than 5 minutes"));
    }

    @Test
    void the_stream_starts_with_the_set_up_blocks_which_hold_no_contract_call() {
        try (Ledger.Blocks blocks = network.ledger(ORG2).blocks(0)) {
            assertThat(blocks.next()).isEqualTo(new Block(0, List.of()));
            assertThat(blocks.next()).isEqualTo(new Block(1, List.of()));
        }
    }

    @Test
    void a_block_beyond_grpcs_default_limit_is_written_and_read() {
        long from = network.settle();
        List<ByteString> arguments = batch(Collections.nCopies(
                1400, consortium.issuer().heartbeat(consortium.now().minusSeconds(60))));
        assertThat(arguments.getFirst().size()).isGreaterThan(4 << 20);

        network.submit(ORG1, PqCa.NAME, SUBMIT, arguments);

        assertThat(transactionsSince(from))
                .singleElement()
                .matches(read -> read.arguments().equals(arguments));
    }

    @Test
    void a_channel_that_the_peer_has_not_joined_is_named() {
        Ledger elsewhere = network.ledger(ORG1, "elsewhere");

        try (Ledger.Blocks blocks = elsewhere.blocks(0)) {
            assertThatThrownBy(blocks::next)
                    .isInstanceOf(LedgerException.class)
                    .hasMessageContainingAll("elsewhere", "has joined it");
        }
        assertThatThrownBy(() -> elsewhere.endorse(PqCa.NAME, SUBMIT, batch(List.of())))
                .isInstanceOf(LedgerException.class)
                .hasMessageContaining("no endorsement for pqca on elsewhere");
    }

    @Test
    void an_interrupt_ends_the_wait_for_a_block() {
        try (Ledger.Blocks blocks = network.ledger(ORG1).blocks(network.settle())) {
            Thread.currentThread().interrupt();

            assertThatThrownBy(blocks::next).isInstanceOf(LedgerException.class).hasMessageContaining("interrupted");
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Nested
    class WhenAGatewayFails extends GatewayCases {
        WhenAGatewayFails() {
            super(network, consortium);
        }
    }

    @Nested
    class WhenCredentialsAreRenewed extends RenewalCases {
        WhenCredentialsAreRenewed() {
            super(network);
        }
    }

    @Nested
    class WithASecondPeer extends SecondPeerCases {
        WithASecondPeer() {
            super(network);
        }
    }

    private Proposal.Builder proposal(TestUser user) {
        return network.gateway(ORG1)
                .getNetwork(CHANNEL)
                .getContract(PqCa.NAME)
                .newProposal(SUBMIT)
                .addArguments(batch(user.records()).getFirst().toByteArray());
    }

    private Proposal backdated(Duration by) throws InvalidProtocolBufferException {
        byte[] honest = proposal(consortium.user("Alice")).build().getBytes();
        return network.gateway(ORG1).newProposal(FabricMessages.backdate(honest, by));
    }

    private List<Block.Transaction> transactionsSince(long from) {
        long height = network.settle();
        List<Block.Transaction> transactions = new ArrayList<>();
        try (Ledger.Blocks blocks = network.ledger(ORG2).blocks(from)) {
            for (long number = from; number < height; number++) {
                Block block = blocks.next();
                assertThat(block.number()).isEqualTo(number);
                transactions.addAll(block.transactions());
            }
        }
        return transactions;
    }
}
