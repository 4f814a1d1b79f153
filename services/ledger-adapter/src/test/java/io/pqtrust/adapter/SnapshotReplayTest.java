package io.pqtrust.adapter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.adapter.local.LocalLedgers;
import io.pqtrust.adapter.reading.LedgerIndex;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.ReplayEvent;
import io.pqtrust.api.ledger.v1.CheckLedgerRequest;
import io.pqtrust.api.ledger.v1.LedgerFinding;
import io.pqtrust.api.ledger.v1.LedgerServiceGrpc;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.devstack.kafka.KafkaBroker;
import io.pqtrust.kit.TestDatabases;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.messaging.Subscription;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.TestConsortium;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;
import org.springframework.transaction.support.TransactionTemplate;

/** Replays, when the peers have joined from a snapshot that holds the first two of three records. */
class SnapshotReplayTest {
    private static final String CHANNEL = "pqtrust";
    private static final TestConsortium CONSORTIUM = new TestConsortium();
    private static final List<Long> ANNOUNCED = new CopyOnWriteArrayList<>();
    private static FaultInjectingLedger ledger;
    private static TestService service;
    private static KafkaBroker kafka;
    private static Subscription<CommittedEvent> listener;
    private static long afterSnapshot;

    @Import(LedgerAdapter.class)
    static class Application {
        @Bean
        @Primary
        Ledgers troubled(LocalLedgers local) {
            ledger = new FaultInjectingLedger(local.open(CHANNEL));
            return new Ledgers(List.of(ledger));
        }
    }

    @BeforeAll
    static void start() {
        service = new TestService(Application.class)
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
                        ANNOUNCED.add(event.getPlacement().getPosition());
                    }
                };
        listener.start();
        patiently().until(() -> ANNOUNCED.contains(1L));
        commit(CONSORTIUM.adopt(CONSORTIUM.nextList()));
        afterSnapshot = ledger.height();
        commit(CONSORTIUM.root().record());
        patiently().until(() -> ANNOUNCED.contains(3L));
        patiently()
                .until(() -> service.bean(LedgerIndex.class).checkpoint(CHANNEL).records() == 3);
    }

    @BeforeEach
    void loseEarlyBlocks() {
        ledger.firstBlock = afterSnapshot;
    }

    @AfterAll
    static void stop() {
        listener.stop();
        service.close();
        kafka.close();
    }

    @Test
    void a_replay_without_its_blocks_is_reported_holds_up_no_other_and_runs_once_a_peer_has_them() {
        ask(1);
        ask(3);

        patiently().until(() -> Collections.frequency(ANNOUNCED, 3L) == 2);
        assertThat(ANNOUNCED).containsOnlyOnce(1L, 2L);
        assertThat(reading().getOk()).isFalse();
        assertThat(reading().getDetail()).contains("a service must read earlier records", "is on no peer");

        service.clock().advance(Duration.ofMinutes(2));
        assertThat(reading().getOk()).as("once no service asks any more").isTrue();
        ask(1);
        patiently().until(() -> !reading().getOk());

        ledger.firstBlock = 0;
        assertThat(reading().getOk()).isTrue();
        // As after release 0.1.0, which did not see every record.
        service.jdbc().sql("DELETE FROM placements").update();
        ask(1);
        patiently().until(() -> Collections.frequency(ANNOUNCED, 3L) == 3);
        assertThat(ANNOUNCED).endsWith(1L, 2L, 3L);
        patiently().until(() -> replays() == 0);
        assertThat(service.bean(LedgerIndex.class)
                        .announced(CHANNEL, List.of(CONSORTIUM.root().record())))
                .singleElement()
                .matches(event -> event.getPlacement().getPosition() == 3);
    }

    @Test
    void after_an_upgrade_the_trust_lists_that_were_skipped_come_from_the_state() {
        TrustLists lists = service.bean(TrustLists.class);
        lists.rewind();
        patiently()
                .until(() ->
                        lists.onLedger(CallContext.internal()).orElseThrow().sequence() == 1);

        service.jdbc()
                .sql("INSERT INTO replay_checkpoints VALUES (?, 0, 0)")
                .param(CHANNEL)
                .update();

        patiently()
                .until(() ->
                        lists.onLedger(CallContext.internal()).orElseThrow().sequence() == 2 && replays() == 0);
    }

    private static long replays() {
        return service.jdbc()
                .sql("SELECT count(*) FROM replay_checkpoints")
                .query(Long.class)
                .single();
    }

    private static LedgerFinding reading() {
        return service
                .call(LedgerServiceGrpc.getCheckLedgerMethod(), CheckLedgerRequest.getDefaultInstance())
                .getFindingsList()
                .stream()
                .filter(finding -> finding.getSubject().equals("reading"))
                .findFirst()
                .orElseThrow();
    }

    private static void ask(long position) {
        ReplayEvent request = ReplayEvent.newBuilder()
                .setChannel(CHANNEL)
                .setLocal(true)
                .setPosition(position)
                .build();
        service.bean(Topics.class).publish(Topic.REPLAYS, CHANNEL, List.of(request));
    }

    private static void commit(LedgerRecord record) {
        ledger.endorse(
                        PqCa.NAME,
                        Contract.SUBMIT,
                        List.of(Batch.newBuilder().addRecords(record).build().toByteString()))
                .submit();
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofMinutes(2));
    }
}
