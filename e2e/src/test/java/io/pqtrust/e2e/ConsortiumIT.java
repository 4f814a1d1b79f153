package io.pqtrust.e2e;

import static io.pqtrust.e2e.Stack.serial;
import static io.pqtrust.e2e.Timeouts.await;
import static io.pqtrust.e2e.TwoMembers.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.adapter.fabric.FabricConnection;
import io.pqtrust.adapter.fabric.FabricSettings;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.api.event.v1.RecordEvent;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.ledger.v1.LedgerKind;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.api.v1.ChannelAnchor;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.client.Service;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.devstack.DevStack;
import io.pqtrust.devstack.fabric.FabricNetwork;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Records;
import java.sql.Connection;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * A stack that starts on the local ledger and moves to Fabric, where a second member joins it and a second channel is
 * added. It is apart from the shared one, since these tests damage it for good.
 */
@Tag("fabric")
@Order(1)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ConsortiumIT {
    private static final String SECOND = "second";

    private Stack stack;
    private TwoMembers members;
    private UnlockedWallet revoked;
    private SharedKey sentBeforeTheMove;
    private SharedKey sentByTheRevoked;
    private Anchor localAnchor;

    @BeforeAll
    void move() {
        stack = Stack.fresh("consortium", DevStack.Ledger.LOCAL);
        UnlockedWallet alice = stack.enroll("alice");
        UnlockedWallet bob = stack.enroll("bob");
        revoked = stack.enroll("carol");
        sentBeforeTheMove = stack.session(alice).send(serial(bob));
        sentByTheRevoked = stack.session(revoked).send(serial(bob));
        stack.revoke(revoked);
        localAnchor = anchor(alice);

        stack.restart(local ->
                new DevStack.Options(local.dir(), local.port(), DevStack.Ledger.FABRIC, List.of(SECOND), true, true));
        members = TwoMembers.of(stack, alice, bob);
    }

    @AfterAll
    void stop() {
        if (members != null) {
            members.close();
        }
        if (stack != null) {
            stack.close();
        }
    }

    @Test
    void the_move_brings_certificates_revocations_and_envelopes_to_fabric_in_their_order() {
        assertThat(members.org2().ledger().status().getKind()).isEqualTo(LedgerKind.LEDGER_KIND_FABRIC);
        assertThat(members.org2().ledger().verify(serial(members.alice())).getValid())
                .isTrue();
        assertThat(members.org2().ledger().verify(serial(revoked)).getCode()).isEqualTo("certificate-revoked");
        assertThat(members.org2().ledger().envelope(sentByTheRevoked.id()).getPayload())
                .isNotEmpty();

        Anchor moved = await("the new anchor")
                .until(() -> anchor(members.alice()), now -> !now.getTxId().equals(localAnchor.getTxId()));
        try (Ledger.Blocks blocks = members.fabric().ledger(FabricNetwork.ORG2).blocks(moved.getBlock())) {
            assertThat(blocks.next().transactions())
                    .anyMatch(transaction -> transaction.id().equals(moved.getTxId()));
        }
    }

    @Test
    void an_inbox_keeps_its_order_across_the_move() {
        SharedKey after = members.exchange();

        assertThat(inbox(stack.session(members.bob())))
                .containsSubsequence(
                        sentBeforeTheMove.id().toString(), after.id().toString());
    }

    @Test
    void a_member_that_joins_late_has_the_directory_and_the_inboxes() {
        assertOrg2KnowsThePast();
    }

    @Test
    void alice_and_bob_exchange_keys_both_ways_through_fabric_alone() {
        members.exchange();
        SharedKey sent = members.bobAtOrg2().send(serial(members.alice()));

        assertThat(eventually(() -> members.aliceAtOrg1().receive(sent.id())).key())
                .isEqualTo(sent.key());
        assertThat(new Kafka(stack).everything())
                .filteredOn(event -> event.topic().endsWith(".records"))
                .filteredOn(event -> isEnvelope(event.value(), sent.id()))
                .extracting(ConsumerRecord::topic)
                .containsOnly("org2.records");
        members.org2Admin(Service.LEDGER)
                .withToken(stack.adminToken())
                .get("/v1/ledger")
                .isProblem(401, "invalid-token", "unknown");
    }

    @Test
    void a_lost_database_is_rebuilt_after_kafka_has_dropped_the_events() throws Exception {
        members.exchange();
        List<String> inbox = inbox(members.bobAtOrg2());
        try (Admin kafka =
                Admin.create(Map.of("bootstrap.servers", stack.running().kafkaBootstrapServers()))) {
            String topic = "org2.committed";
            kafka.deleteRecords(
                            kafka.describeTopics(List.of(topic)).allTopicNames().get().get(topic).partitions().stream()
                                    .collect(Collectors.toMap(
                                            each -> new TopicPartition(topic, each.partition()),
                                            _ -> RecordsToDelete.beforeOffset(-1))))
                    .all()
                    .get();
        }

        loseDatabase("org2-kex-service");

        assertOrg2KnowsThePast();
        await("the whole inbox").until(() -> inbox(members.bobAtOrg2()).equals(inbox));
        members.exchange();
    }

    @Test
    void a_channel_is_filled_from_the_first() {
        stack.cli().json(0, "ledger", "copy", "--from", FabricNetwork.CHANNEL, "--to", SECOND);
        UnlockedWallet onBoth = stack.enroll("dave");
        for (UnlockedWallet user : List.of(members.alice(), onBoth)) {
            await("both anchors")
                    .until(() -> anchor(user).getChannelsList().stream()
                                    .filter(ChannelAnchor::hasTxId)
                                    .count()
                            == 2);
        }
        stack.admin(Service.LEDGER)
                .get("/v1/ledger/envelopes/" + sentBeforeTheMove.id() + "?channel=" + SECOND)
                .isProblem(404, "unknown-envelope", "is not on the ledger");
        await("a good check").until(() -> stack.client().ledger().check().getOk());
    }

    @Nested
    class Threats extends ThreatCases {
        Threats() {
            super(members);
        }
    }

    @Nested
    class Newcomers extends NewcomerCases {
        Newcomers() {
            super(members);
        }
    }

    @Nested
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    class Confidences extends ConfidentialityCases {
        Confidences() throws Exception {
            super(members);
        }
    }

    /** Last, since a change of the trust list waits for every channel. */
    @Nested
    @Order(Integer.MAX_VALUE)
    class SwappedChaincode {
        @Test
        void stops_its_channel_alone() {
            members.fabric().network().define(SECOND, PqCa.NAME, 2);
            UnlockedWallet onOne = stack.enroll("erin");

            String mismatch = "pqca on second is version 2, sequence 2, and version 1, sequence 1 is pinned";
            Rest adapter = stack.anonymous(Service.LEDGER);
            await("the refusal to show").untilAsserted(() -> {
                Rest.Answer health = adapter.get("/actuator/health");
                assertThat(health.status()).isEqualTo(503);
                assertThat(health.body()).contains(mismatch, "\"pqtrust\":\"up\"");
                assertThat(adapter.get("/actuator/prometheus").body())
                        .contains(
                                "pqtrust_ledger_chaincode_mismatch{chaincode=\"pqca\",channel=\"second\"} 1",
                                "pqtrust_ledger_chaincode_mismatch{chaincode=\"pqca\",channel=\"pqtrust\"} 0",
                                "pqtrust_ledger_failures_total{channel=\"second\",stage=\"pin\"}");
            });
            assertThat(stack.cli().json(1, "ledger", "check").toString()).contains(mismatch);
            assertThat(anchor(onOne).getChannelsList())
                    .extracting(ChannelAnchor::getState)
                    .containsExactly(AnchorState.ANCHOR_STATE_ANCHORED, AnchorState.ANCHOR_STATE_PENDING);
            adapter.withToken(stack.adminToken())
                    .get("/v1/ledger/certificates/" + serial(onOne) + "?channel=" + SECOND)
                    .isProblem(404, "unknown-certificate", "is not on the ledger");

            Map<String, String> agreed =
                    new HashMap<>(members.fabric().network().adapterEnvironment(FabricNetwork.ORG1));
            agreed.put("PQTRUST_FABRIC_PINS", "second/pqca:2:2");
            try (var connection = new FabricConnection(FabricSettings.read(agreed::get))) {
                connection
                        .ledger(SECOND)
                        .endorse(PqCa.NAME, Contract.SUBMIT, Members.batch(List.of()))
                        .submit();
            }
        }
    }

    private void assertOrg2KnowsThePast() {
        assertThat(eventually(() -> members.bobAtOrg2().receive(sentBeforeTheMove.id()))
                        .key())
                .isEqualTo(sentBeforeTheMove.key());
        members.org2Admin(Service.KEX)
                .get("/v1/users/" + serial(revoked))
                .isProblem(422, "certificate-revoked", "key compromise");
    }

    /** The stack starts the service again, on an empty database. */
    private void loseDatabase(String service) throws Exception {
        ProcessHandle process = stack.child(service);
        process.destroyForcibly();
        Timeouts.await(service + " to end").until(() -> !process.isAlive());
        try (Connection connection = stack.running().database(service).connect();
                Statement sql = connection.createStatement()) {
            sql.execute("DROP SCHEMA kit, public CASCADE; CREATE SCHEMA public");
        }
    }

    private Anchor anchor(UnlockedWallet user) {
        return stack.client().certificates().get(serial(user)).getAnchor();
    }

    private static List<String> inbox(Session user) {
        return StreamSupport.stream(user.inbox().spliterator(), false)
                .map(Exchange::getId)
                .toList();
    }

    private static boolean isEnvelope(byte[] event, EnvelopeId id) {
        LedgerRecord record = Records.stored(RecordEvent.parser(), event).getRecord();
        return record.hasEnvelope()
                && SealedEnvelope.of(record.getEnvelope()).id().equals(id);
    }
}
