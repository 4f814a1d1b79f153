package io.pqtrust.adapter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.RecordEvent;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.devstack.kafka.KafkaBroker;
import io.pqtrust.kit.TestDatabases;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.messaging.Subscription;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.record.Records;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.support.TransactionTemplate;

/** From the records topic, through the local ledger, to the committed topic. */
class PipelineTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final TestConsortium CONSORTIUM = new TestConsortium();
    private static final List<CommittedEvent> COMMITTED = new CopyOnWriteArrayList<>();
    private static TestService service;
    private static KafkaBroker kafka;
    private static Subscription<CommittedEvent> listener;

    @BeforeAll
    static void start() {
        service = new TestService(LedgerAdapter.class)
                .with("pqtrust.ledger.organisation", TestConsortium.ORG1)
                .pin(CONSORTIUM.trustListFile());
        kafka = KafkaBroker.start(TestDatabases.scratch("kafka"), service.kafkaPort(), service.kafkaPort() + 1);
        service.start();
        listener =
                new Subscription<>(
                        service.bean(Topics.class),
                        Topic.COMMITTED,
                        CommittedEvent.parser(),
                        service.bean(TransactionTemplate.class)) {
                    @Override
                    protected void handle(CommittedEvent event) {
                        COMMITTED.add(event);
                    }
                };
        listener.start();
        send(CONSORTIUM.root().record(), CONSORTIUM.issuer().record());
        answers(CONSORTIUM.issuer().record(), 1);
    }

    @AfterAll
    static void stop() {
        listener.stop();
        service.close();
        kafka.close();
    }

    @Test
    void the_pinned_trust_list_is_the_first_record_and_positions_have_no_gaps() {
        assertThat(answers(CONSORTIUM.trustList().toRecord(), 1)
                        .getFirst()
                        .getPlacement()
                        .getPosition())
                .isEqualTo(1);
        List<Long> positions = COMMITTED.stream()
                .filter(CommittedEvent::hasPlacement)
                .map(event -> event.getPlacement().getPosition())
                .distinct()
                .toList();
        assertThat(positions)
                .isEqualTo(LongStream.rangeClosed(1, positions.size()).boxed().toList());
    }

    @Test
    void a_record_waits_for_what_it_depends_on_and_holds_up_no_other() {
        List<LedgerRecord> alice = CONSORTIUM.user("Alice").records();
        LedgerRecord other = CONSORTIUM.user("Bob").records().getFirst();
        send(alice.getLast(), other);
        answers(other, 1);
        assertThat(answers(alice.getLast(), 0)).isEmpty();

        send(alice.getFirst());
        assertThat(answers(alice.getLast(), 1).getFirst().getPlacement().getPosition())
                .isGreaterThan(
                        answers(alice.getFirst(), 1).getFirst().getPlacement().getPosition());
    }

    @Test
    void a_repeat_is_answered_with_its_first_placement() {
        LedgerRecord record = CONSORTIUM.user("Alice").records().getFirst();
        send(record);
        CommittedEvent first = answers(record, 1).getFirst();
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(500)).until(() -> {
            send(record);
            return answers(record, 1).size() > 1;
        });
        assertThat(answers(record, 2)).containsOnly(first);
    }

    @Test
    void an_invalid_record_is_rejected_with_its_reason_and_enters_no_block() {
        TestUser alice = CONSORTIUM.user("Alice");
        LedgerRecord.Builder forged = CONSORTIUM.issuer().revoke(alice.identity()).toBuilder();
        forged.getStatusBuilder()
                .setSignature(CONSORTIUM.issuer().heartbeat().getHeartbeat().getSignature());
        send(forged.build(), alice.records().getFirst());

        assertThat(answers(alice.records().getFirst(), 1).getFirst().hasPlacement())
                .isTrue();
        Outcome outcome = answers(forged.build(), 1).getFirst().getOutcome();
        assertThat(outcome.getVerdict()).isEqualTo(Verdict.VERDICT_REJECTED);
        assertThat(outcome.getReason()).contains("signature does not verify");
        assertThat(blocksHolding(forged.getStatus().getSignature())).isZero();
        assertThat(blocksHolding(alice.identity().toProto().getDer())).isOne();
    }

    @Test
    void the_heartbeats_of_a_ca_that_is_never_admitted_do_not_pile_up() {
        TestAuthority outsider = CONSORTIUM.newRoot("CN=Outsider");
        LedgerRecord heartbeat = outsider.heartbeat();
        send(outsider.record(), heartbeat);
        await().atMost(PATIENCE).until(() -> isPending(heartbeat));

        await().atMost(PATIENCE).until(() -> {
            service.jdbc().sql("UPDATE pending SET due_at = '-infinity'").update();
            return !isPending(heartbeat);
        });
        assertThat(isPending(outsider.record())).isTrue();
    }

    private static boolean isPending(LedgerRecord record) {
        return service.jdbc()
                .sql("SELECT count(*) > 0 FROM pending WHERE record_id = ?")
                .param(Records.id(record).toByteArray())
                .query(Boolean.class)
                .single();
    }

    private static long blocksHolding(ByteString bytes) {
        return service.jdbc()
                .sql("SELECT count(*) FROM local_blocks WHERE position(? IN data) > 0")
                .param(bytes.toByteArray())
                .query(Long.class)
                .single();
    }

    private static void send(LedgerRecord... records) {
        List<RecordEvent> events = Arrays.stream(records)
                .map(record -> RecordEvent.newBuilder().setRecord(record).build())
                .toList();
        await().atMost(PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> service.bean(Topics.class).publish(Topic.RECORDS, "records", events));
    }

    private static List<CommittedEvent> answers(LedgerRecord record, int atLeast) {
        ByteString id = Records.id(record);
        return await().atMost(PATIENCE)
                .until(
                        () -> COMMITTED.stream()
                                .filter(event ->
                                        event.getOutcome().getRecordId().equals(id))
                                .toList(),
                        events -> events.size() >= atLeast);
    }
}
