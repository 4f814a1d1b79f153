package io.pqtrust.kit.outbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.Placement;
import io.pqtrust.api.event.v1.RecordEvent;
import io.pqtrust.api.event.v1.ReplayEvent;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.api.v1.ChannelAnchor;
import io.pqtrust.devstack.kafka.KafkaBroker;
import io.pqtrust.kit.ServiceKit;
import io.pqtrust.kit.TestDatabases;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.messaging.Subscription;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.record.Records;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.transaction.support.TransactionTemplate;

class OutboxTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final TestConsortium CONSORTIUM = new TestConsortium();
    private static final List<LedgerRecord> SENT = new CopyOnWriteArrayList<>();
    private static final List<Placement> PROJECTED = new CopyOnWriteArrayList<>();
    private static final List<ReplayEvent> ASKED = new CopyOnWriteArrayList<>();
    private static TestService service;
    private static KafkaBroker kafka;
    private static LedgerRecord addedWhileKafkaWasDown;

    @EnableAutoConfiguration
    @Import({ServiceKit.class, OutboxKit.class})
    static class Application {
        @Bean
        Projection projection() {
            return event -> PROJECTED.add(event.getPlacement());
        }

        @Bean
        Subscription<ReplayEvent> adapter(Topics topics, TransactionTemplate transactions) {
            return new Subscription<>(topics, Topic.REPLAYS, ReplayEvent.parser(), transactions) {
                @Override
                protected void handle(ReplayEvent event) {
                    ASKED.add(event);
                }

                @Override
                protected boolean canWait(ReplayEvent event) {
                    return event.getChannel().equals("busy");
                }
            };
        }

        @Bean
        Subscription<RecordEvent> listener(Topics topics, TransactionTemplate transactions) {
            var failedOnce = new AtomicBoolean();
            return new Subscription<>(topics, Topic.RECORDS, RecordEvent.parser(), transactions) {
                @Override
                protected void handle(RecordEvent event) {
                    if (!failedOnce.getAndSet(true)) {
                        throw new IllegalStateException("the first delivery fails");
                    }
                    if (event.getChannel().equals("main")) {
                        SENT.add(event.getRecord());
                    }
                }
            };
        }
    }

    @BeforeAll
    static void start() {
        service = new TestService(Application.class)
                .with("spring.application.name", "test")
                .with("pqtrust.channels", "main,other")
                .pin(CONSORTIUM.trustListFile())
                .start();
        addedWhileKafkaWasDown = add();
        kafka = KafkaBroker.start(TestDatabases.scratch("kafka"), service.kafkaPort(), service.kafkaPort() + 1);
    }

    @AfterAll
    static void stop() {
        service.close();
        kafka.close();
    }

    @Test
    void a_record_outlasts_an_outage_of_kafka_and_a_failed_delivery() {
        await().atMost(PATIENCE).until(() -> SENT.contains(addedWhileKafkaWasDown));
    }

    @Test
    void without_a_backlog_a_record_is_stored_as_claimed_and_never_updated() {
        await().atMost(PATIENCE).until(() -> SENT.contains(addedWhileKafkaWasDown));
        await().atMost(PATIENCE).untilAsserted(() -> {
            LedgerRecord record = record();
            List<String> stored = new ArrayList<>();
            service.inTransaction(() -> {
                service.bean(Outbox.class).add(record, CallContext.internal());
                stored.add(version(record));
            });
            await().atMost(PATIENCE).until(() -> SENT.contains(record));
            assertThat(stored).containsExactly(version(record));
        });
    }

    @Test
    void the_relay_sleeps_only_until_its_next_sweep_for_what_a_dead_replica_left() {
        OutboxRelay relay = service.bean(OutboxRelay.class);

        // Any hold is shorter than this, and a whole interval longer.
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(relay.idle().toMillis()).isBetween(100L, 900L));
    }

    @Test
    void a_record_whose_transaction_fails_is_not_kept() {
        LedgerRecord record = record();
        assertThatThrownBy(() -> service.inTransaction(() -> {
                    service.bean(Outbox.class).add(record, CallContext.internal());
                    throw new IllegalStateException("the change failed");
                }))
                .hasMessage("the change failed");
        assertThat(waits(record)).isFalse();
    }

    @Test
    void a_record_cannot_be_added_outside_a_transaction() {
        assertThatThrownBy(() -> service.bean(Outbox.class).add(record(), CallContext.internal()))
                .hasMessageContaining("or a transaction");
    }

    @Test
    void a_record_is_sent_again_until_it_is_on_the_ledger() {
        LedgerRecord record = add();
        await().atMost(PATIENCE).until(() -> SENT.contains(record));
        service.clock().advance(Duration.ofMinutes(5));
        await().atMost(PATIENCE).until(() -> Collections.frequency(SENT, record) > 1);
        assertThat(anchor(record).getState()).isEqualTo(AnchorState.ANCHOR_STATE_PENDING);

        answer(
                record,
                Verdict.VERDICT_ACCEPTED,
                CommittedEvent.newBuilder()
                        .setRecord(record)
                        .setChannel("main")
                        .setPlacement(Placement.newBuilder()
                                .setLocal(true)
                                .setBlock(7)
                                .setTxId("ab")));
        assertThat(anchor(record))
                .isEqualTo(Anchor.newBuilder()
                        .setState(AnchorState.ANCHOR_STATE_ANCHORED)
                        .setChannel("main")
                        .setBlock(7)
                        .setTxId("ab")
                        .addChannels(ChannelAnchor.newBuilder()
                                .setChannel("main")
                                .setState(AnchorState.ANCHOR_STATE_ANCHORED)
                                .setBlock(7)
                                .setTxId("ab"))
                        .addChannels(ChannelAnchor.newBuilder()
                                .setChannel("other")
                                .setState(AnchorState.ANCHOR_STATE_PENDING))
                        .build());
        assertThat(waits("other", record)).isTrue();
    }

    @Test
    void a_record_is_rejected_once_every_channel_has_refused_it() {
        LedgerRecord record = add();

        answer(
                record,
                Verdict.VERDICT_REJECTED,
                CommittedEvent.newBuilder()
                        .setChannel("main")
                        .setOutcome(Outcome.newBuilder().setReason("not yours")));
        assertThat(anchor(record).getState()).isEqualTo(AnchorState.ANCHOR_STATE_PENDING);
        answer(
                record,
                Verdict.VERDICT_REJECTED,
                CommittedEvent.newBuilder()
                        .setChannel("other")
                        .setOutcome(Outcome.newBuilder().setReason("too weak")));

        assertThat(anchor(record).getState()).isEqualTo(AnchorState.ANCHOR_STATE_REJECTED);
        assertThat(anchor(record).getReason()).isEqualTo("not yours");
        assertThat(anchor(record).getChannelsList())
                .extracting(ChannelAnchor::getReason)
                .containsExactly("not yours", "too weak");
    }

    @Test
    void a_projection_gets_its_channel_once_and_in_order_across_a_gap_and_a_move_to_fabric() {
        announce("other", true, 1, 2, 3);
        announce("main", true, 1, 1, 3);
        await().atMost(PATIENCE)
                .until(() -> ASKED.contains(ReplayEvent.newBuilder()
                        .setChannel("main")
                        .setLocal(true)
                        .setPosition(2)
                        .build()));
        announce("main", true, 2, 3);
        announce("main", false, 1, 2);

        await().atMost(PATIENCE).until(() -> PROJECTED.size() >= 5);
        assertThat(PROJECTED).extracting(Placement::getPosition).containsExactly(1L, 2L, 3L, 4L, 5L);
        assertThat(PROJECTED)
                .extracting(Placement::getTxId)
                .containsExactly("main 1", "main 2", "main 3", "main 1", "main 2");
    }

    @Test
    void of_several_answers_in_one_poll_the_first_place_on_fabric_is_kept() {
        LedgerRecord record = add();
        CommittedEvent.Builder event = CommittedEvent.newBuilder().setChannel("other");
        event.getOutcomeBuilder().setRecordId(Records.id(record)).setReason("not yet");
        List<CommittedEvent> events = List.of(
                event.build(),
                event.setPlacement(Placement.newBuilder().setLocal(true).setTxId("local"))
                        .build(),
                event.setPlacement(Placement.newBuilder().setTxId("first")).build(),
                event.setPlacement(Placement.newBuilder().setTxId("second")).build());

        service.inTransaction(() -> service.bean(Settlements.class).settle("other", events));

        assertThat(anchor(record).getTxId()).isEqualTo("first");
        assertThat(waits("other", record)).isFalse();
    }

    @Test
    void events_that_are_gathered_under_load_all_arrive_in_order() {
        await().atMost(PATIENCE).until(() -> !ASKED.isEmpty());
        List<ReplayEvent> events = LongStream.range(0, 300)
                .mapToObj(at -> ReplayEvent.newBuilder()
                        .setChannel("busy")
                        .setPosition(at)
                        .build())
                .toList();

        events.forEach(event -> service.bean(Topics.class).publish(Topic.REPLAYS, "busy", List.of(event)));

        await().atMost(PATIENCE).until(() -> ASKED.contains(events.getLast()));
        assertThat(ASKED).filteredOn(event -> event.getChannel().equals("busy")).isEqualTo(events);
    }

    @Test
    void only_the_newest_of_a_series_waits() {
        LedgerRecord older = record();
        LedgerRecord newer = record();
        service.inTransaction(() -> List.of(older, newer)
                .forEach(record -> service.bean(Outbox.class).replace("beat", record)));
        assertThat(waits(older)).isFalse();
        assertThat(waits(newer)).isTrue();
    }

    /** An update gives a row another place. */
    private static String version(LedgerRecord record) {
        return service.jdbc()
                .sql("SELECT ctid::text FROM kit.outbox WHERE record_id = ? AND channel = 'main'")
                .param(Records.id(record).toByteArray())
                .query(String.class)
                .single();
    }

    private static LedgerRecord record() {
        return CONSORTIUM.user("Someone").records().getFirst();
    }

    private static LedgerRecord add() {
        LedgerRecord record = record();
        service.inTransaction(() -> service.bean(Outbox.class).add(record, CallContext.internal()));
        return record;
    }

    private static void answer(LedgerRecord record, Verdict verdict, CommittedEvent.Builder event) {
        event.getOutcomeBuilder().setRecordId(Records.id(record)).setVerdict(verdict);
        await().atMost(PATIENCE).ignoreExceptions().until(() -> {
            service.bean(Topics.class).publish(Topic.COMMITTED, "main", List.of(event.build()));
            return !waits(event.getChannel(), record);
        });
    }

    private static Anchor anchor(LedgerRecord record) {
        return service.bean(Anchors.class).of(Records.id(record));
    }

    private static void announce(String channel, boolean local, long... positions) {
        List<CommittedEvent> events = LongStream.of(positions)
                .mapToObj(position -> CommittedEvent.newBuilder()
                        .setChannel(channel)
                        .setPlacement(Placement.newBuilder()
                                .setLocal(local)
                                .setPosition(position)
                                .setTxId(channel + " " + position))
                        .build())
                .toList();
        await().atMost(PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> service.bean(Topics.class).publish(Topic.COMMITTED, channel, events));
    }

    private static boolean waits(LedgerRecord record) {
        return waits("main", record);
    }

    private static boolean waits(String channel, LedgerRecord record) {
        return service.jdbc()
                .sql("SELECT count(*) > 0 FROM kit.outbox WHERE record_id = ? AND channel = ?")
                .params(Records.id(record).toByteArray(), channel)
                .query(Boolean.class)
                .single();
    }
}
