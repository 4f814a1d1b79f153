package io.pqtrust.adapter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.adapter.local.LocalLedgers;
import io.pqtrust.adapter.submission.BatchSettings;
import io.pqtrust.adapter.submission.ClockJumps;
import io.pqtrust.adapter.submission.Polls;
import io.pqtrust.adapter.submission.SubmissionWorkers;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.RecordEvent;
import io.pqtrust.api.event.v1.ReplayEvent;
import io.pqtrust.api.ledger.v1.CopyChannelRequest;
import io.pqtrust.api.ledger.v1.LedgerServiceGrpc;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.devstack.kafka.KafkaBroker;
import io.pqtrust.kit.RoutesOutsidePipeline;
import io.pqtrust.kit.TestDatabases;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.messaging.Subscription;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import java.time.Clock;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;
import org.springframework.transaction.support.TransactionTemplate;

/** From the records topic, through the local ledger, to the committed topic. */
class PipelineTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final TestConsortium CONSORTIUM = new TestConsortium();
    private static final List<CommittedEvent> COMMITTED = new CopyOnWriteArrayList<>();
    private static final List<CommittedEvent> ELSEWHERE = new CopyOnWriteArrayList<>();

    /** How far the monotonic timer has been moved on. */
    private static final AtomicLong SKIPPED_NANOS = new AtomicLong();

    private static FaultInjectingLedger main;
    private static FaultInjectingLedger other;
    private static TestService service;
    private static KafkaBroker kafka;
    private static Subscription<CommittedEvent> listener;

    @Import(LedgerAdapter.class)
    static class Application {
        @Bean
        @Primary
        Ledgers troubled(LocalLedgers local) {
            main = new FaultInjectingLedger(local.open("main"));
            other = new FaultInjectingLedger(local.open("other"));
            return new Ledgers(List.of(main, other));
        }

        @Bean
        @Primary
        ClockJumps onMovingTimer(Clock clock) {
            return new ClockJumps(clock, () -> System.nanoTime() + SKIPPED_NANOS.get());
        }
    }

    @BeforeAll
    static void start() {
        service = new TestService(Application.class)
                .with("pqtrust.channels", "main, other")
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
                        (event.getChannel().equals("main") ? COMMITTED : ELSEWHERE).add(event);
                    }
                };
        listener.start();
        send(CONSORTIUM.root().record(), CONSORTIUM.issuer().record());
        answers(CONSORTIUM.issuer().record(), 1);
    }

    @AfterEach
    void calm() {
        Stream.of(main, other).forEach(ledger -> ledger.onSubmit = (records, commit) -> commit.run());
    }

    @AfterAll
    static void stop() {
        listener.stop();
        service.close();
        kafka.close();
    }

    @Test
    void no_route_bypasses_the_pipeline() {
        assertThat(RoutesOutsidePipeline.of(service)).isEmpty();
    }

    @Test
    void a_connection_keeps_its_plans_and_still_commits_synchronously() {
        assertThat(service.jdbc()
                        .sql(
                                "SELECT current_setting(name) FROM unnest('{plan_cache_mode,synchronous_commit,tcp_keepalives_count}'::text[]) name")
                        .query(String.class)
                        .list())
                .containsExactly("force_generic_plan", "on", "3");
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
        LedgerRecord unrelated = CONSORTIUM.user("Bob").records().getFirst();
        send(alice.getLast(), unrelated);
        answers(unrelated, 1);
        assertThat(answers(alice.getLast(), 0)).isEmpty();

        send(alice.getFirst());
        assertThat(answers(alice.getLast(), 1).getFirst().getPlacement().getPosition())
                .isGreaterThan(
                        answers(alice.getFirst(), 1).getFirst().getPlacement().getPosition());
    }

    @Test
    void a_record_on_which_the_chaincode_fails_holds_up_no_other_and_is_not_lost() {
        List<LedgerRecord> records = Stream.generate(
                        () -> CONSORTIUM.user("Someone").records().getFirst())
                .limit(4)
                .toList();
        LedgerRecord poison = records.getFirst();
        main.onEndorse = batch -> {
            if (batch.contains(poison)) {
                throw new LedgerException(LedgerException.Stage.ENDORSE, "the chaincode timed out", null);
            }
        };

        send(records.toArray(LedgerRecord[]::new));

        // The failure might be an outage's last, so the first pause is well short of the longest.
        OffsetDateTime due = await().atMost(TIMEOUT)
                .until(
                        () -> service.jdbc()
                                .sql("SELECT due_at FROM pending WHERE record_id = ? AND deferrals >= 4")
                                .param(Records.id(poison).toByteArray())
                                .query(OffsetDateTime.class)
                                .optional(),
                        Optional::isPresent)
                .orElseThrow();
        assertThat(due.toInstant()).isBefore(service.clock().instant().plusSeconds(13));
        records.stream()
                .skip(1)
                .forEach(record ->
                        assertThat(answers(record, 1).getFirst().hasPlacement()).isTrue());
        assertThat(isPending(poison)).isTrue();
        main.onEndorse = batch -> {};
        service.clock().advance(Duration.ofSeconds(31));
        assertThat(answers(poison, 1).getFirst().hasPlacement()).isTrue();
    }

    @Test
    void an_inquiry_is_answered_after_the_records_ahead_of_it_and_names_those_that_wait() {
        LedgerRecord ahead = CONSORTIUM.user("Alice").records().getFirst();
        List<LedgerRecord> bob = CONSORTIUM.user("Bob").records();
        LedgerRecord waiting = bob.getLast();
        send(ahead, waiting);
        service.bean(Topics.class)
                .publish(
                        Topic.RECORDS,
                        "main",
                        List.of(RecordEvent.newBuilder()
                                .setChannel("main")
                                .setInquiry("how far")
                                .build()));

        await().atMost(TIMEOUT).until(() -> COMMITTED.stream().anyMatch(CommittedEvent::hasExtent));

        List<CommittedEvent> before =
                COMMITTED.stream().takeWhile(event -> !event.hasExtent()).toList();
        assertThat(before)
                .anyMatch(event -> event.getRecord().equals(ahead))
                .anyMatch(event -> event.getDeferred().equals(waiting));
        assertThat(COMMITTED.get(before.size()).getExtent().getInquiry()).isEqualTo("how far");
        assertThat(COMMITTED.get(before.size()).getExtent().getPosition())
                .isGreaterThanOrEqualTo(
                        answers(ahead, 1).getFirst().getPlacement().getPosition());
        send(bob.getFirst());
        answers(waiting, 1);
    }

    @ParameterizedTest
    @CsvSource({"false, 0", "true, 100"})
    void a_hundred_records_share_each_transaction_and_are_stored_only_if_they_must_wait(boolean waits, int rows) {
        List<LedgerRecord> records = Stream.generate(
                        () -> CONSORTIUM.user("Someone").records())
                .limit(50)
                .flatMap(List::stream)
                .toList();
        byte[][] ids =
                records.stream().map(record -> Records.id(record).toByteArray()).toArray(byte[][]::new);
        long before = rowsEverPending();

        if (waits) {
            Polls.store(service, main, records);
        } else {
            Polls.submit(service, main, records);
        }

        answers(records.getLast(), 1);
        assertThat(rowsEverPending() - before).isEqualTo(rows);
        assertThat(main.endorsed)
                .filteredOn(batch -> batch.contains(records.getFirst()))
                .singleElement()
                .matches(batch -> batch.containsAll(records));
        await().atMost(TIMEOUT)
                .untilAsserted(() -> assertThat(service.jdbc()
                                .sql("SELECT count(*) FROM placements WHERE record_id = ANY (?) GROUP BY xmin::text")
                                .param(ids)
                                .query(Long.class)
                                .list())
                        .as("the placements that each transaction wrote")
                        .containsExactly(100L));
    }

    @Test
    void a_repeat_is_answered_with_its_first_placement() {
        LedgerRecord record = CONSORTIUM.user("Alice").records().getFirst();
        send(record);
        CommittedEvent first = answers(record, 1).getFirst();
        await().atMost(TIMEOUT).pollInterval(Duration.ofMillis(500)).until(() -> {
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
        await().atMost(TIMEOUT).until(() -> isPending(heartbeat));

        await().atMost(TIMEOUT).until(() -> {
            service.jdbc().sql("UPDATE pending SET due_at = '-infinity'").update();
            return !isPending(heartbeat);
        });
        assertThat(isPending(outsider.record())).isTrue();
    }

    @Test
    void a_transaction_in_flight_holds_back_its_dependants_and_nothing_else() {
        TestUser alice = CONSORTIUM.user("Alice");
        LedgerRecord identity = alice.identity().toRecord();
        LedgerRecord kem = alice.kem().toRecord();
        LedgerRecord unrelated = CONSORTIUM.user("Bob").identity().toRecord();
        var letThrough = new CompletableFuture<Void>();
        main.onSubmit = (records, commit) -> {
            if (records.contains(identity)) {
                letThrough.join();
            }
            commit.run();
        };
        send(identity);
        await().atMost(TIMEOUT).until(() -> timesEndorsed(main, identity) > 0);

        send(kem, unrelated);
        answers(unrelated, 1);
        assertThat(timesEndorsed(main, kem)).isZero();

        letThrough.complete(null);
        assertThat(answers(kem, 1).getFirst().hasPlacement()).isTrue();
    }

    @Test
    void urgent_records_pass_a_backlog_that_fills_every_transaction_in_flight() {
        var letThrough = new CompletableFuture<Void>();
        Registration revoked = CONSORTIUM.user("Alice").identity();
        LedgerRecord status = CONSORTIUM.issuer().revoke(revoked);
        main.onSubmit = (records, commit) -> {
            if (!List.of(revoked.toRecord(), status).containsAll(records)) {
                letThrough.join();
            }
            commit.run();
        };
        LedgerRecord waiting = CONSORTIUM.user("Bob").identity().toRecord();
        try {
            for (int flight = 0; flight < service.bean(BatchSettings.class).inFlight(); flight++) {
                LedgerRecord record = CONSORTIUM.user("Someone").identity().toRecord();
                send(record);
                await().atMost(TIMEOUT).until(() -> timesEndorsed(main, record) > 0);
            }
            send(waiting, revoked.toRecord());

            sendTo("main", true, revoked.toRecord(), status);

            assertThat(answers(status, 1).getFirst().getPlacement().getPosition())
                    .isGreaterThan(answers(revoked.toRecord(), 1)
                            .getFirst()
                            .getPlacement()
                            .getPosition());
            assertThat(timesEndorsed(main, waiting)).isZero();
        } finally {
            letThrough.complete(null);
        }
        assertThat(answers(waiting, 1).getFirst().hasPlacement()).isTrue();
    }

    @Test
    void after_an_outage_urgent_records_go_first_and_batches_are_whole_again() {
        List<LedgerRecord> backlog = Stream.generate(
                        () -> CONSORTIUM.user("Someone").identity().toRecord())
                .limit(6)
                .toList();
        LedgerRecord status =
                CONSORTIUM.issuer().revoke(CONSORTIUM.user("Alice").identity());
        var statusFailed = new AtomicInteger();
        main.onEndorse = batch -> {
            if (batch.contains(status) && statusFailed.incrementAndGet() > 3) {
                main.onEndorse = _ -> {};
                return;
            }
            throw new LedgerException(LedgerException.Stage.SUBMIT, "the ledger is down", null);
        };
        send(backlog.toArray(LedgerRecord[]::new));
        sendTo("main", true, status);

        long first = answers(status, 1).getFirst().getPlacement().getPosition();
        assertThat(backlog)
                .map(record -> answers(record, 1).getFirst().getPlacement())
                .allMatch(placement -> placement.getPosition() > first);
        assertThat(main.endorsed).anyMatch(batch -> batch.containsAll(backlog));
    }

    @Test
    void a_record_that_was_deferred_while_the_clock_was_ahead_is_tried_again() {
        List<LedgerRecord> alice = CONSORTIUM.user("Alice").records();
        try {
            jump(Duration.ofDays(1), alice.getLast());
            await().atMost(TIMEOUT).until(() -> timesEndorsed(main, alice.getLast()) > 1);
        } finally {
            jump(Duration.ofDays(-1), alice.getFirst());
        }

        assertThat(answers(alice.getLast(), 1).getFirst().hasPlacement()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"CONFLICT, false", "INVALID, false", "SUBMIT, false", "SUBMIT, true", "COMMIT_STATUS, true"})
    void whichever_stage_fails_the_record_is_in_exactly_one_block(LedgerException.Stage stage, boolean committed) {
        Registration certificate = CONSORTIUM.user("Alice").identity();
        var failed = new AtomicBoolean();
        main.onSubmit = (records, commit) -> {
            boolean fails = records.contains(certificate.toRecord()) && !failed.getAndSet(true);
            if (committed || !fails) {
                commit.run();
            }
            if (fails) {
                throw new LedgerException(stage, "as the test wishes", null);
            }
        };

        send(certificate.toRecord());

        assertThat(answers(certificate.toRecord(), 1).getFirst().hasPlacement()).isTrue();
        await().atMost(TIMEOUT).until(() -> !isPending(certificate.toRecord()));
        assertThat(failed).isTrue();
        assertThat(blocksHolding(certificate.toProto().getDer())).isOne();
    }

    @Test
    void a_channel_that_hangs_stalls_no_other_and_catches_up_later() {
        foundOther();
        var revived = new CompletableFuture<Void>();
        other.onSubmit = (records, commit) -> {
            revived.join();
            commit.run();
        };
        TestAuthority issuer = CONSORTIUM.root().subordinate("CN=On two channels");
        sendTo("other", issuer.record());
        await().atMost(TIMEOUT).until(() -> timesEndorsed(other, issuer.record()) > 0);

        send(issuer.record());
        answers(issuer.record(), 1);
        assertThat(ELSEWHERE).noneMatch(event -> event.getRecord().equals(issuer.record()));

        revived.complete(null);
        awaitOnOther(issuer.record());
    }

    @Test
    void two_channels_commit_at_the_same_time() {
        foundOther();
        LedgerRecord issuer = CONSORTIUM.root().subordinate("CN=Side by side").record();
        var both = new Phaser(2);
        Stream.of(main, other)
                .forEach(ledger -> ledger.onSubmit = (records, commit) -> {
                    if (records.contains(issuer)) {
                        both.arriveAndAwaitAdvance();
                    }
                    commit.run();
                });

        send(issuer);
        sendTo("other", issuer);

        assertThat(answers(issuer, 1).getFirst().hasPlacement()).isTrue();
        awaitOnOther(issuer);
    }

    @Test
    void a_replay_announces_the_same_events_again_from_the_position_asked_for() {
        LedgerRecord first = CONSORTIUM.user("Alice").identity().toRecord();
        LedgerRecord second = CONSORTIUM.user("Bob").identity().toRecord();
        send(first);
        long position = answers(first, 1).getFirst().getPlacement().getPosition();
        send(second);
        answers(second, 1);

        service.bean(Topics.class)
                .publish(
                        Topic.REPLAYS,
                        "main",
                        List.of(ReplayEvent.newBuilder()
                                .setChannel("main")
                                .setLocal(true)
                                .setPosition(position)
                                .build()));

        assertThat(Set.copyOf(answers(second, 2))).hasSize(1);
        assertThat(answers(first, 2)).hasSize(2);
        assertThat(answers(CONSORTIUM.issuer().record(), 1)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"main, main, copied to itself", "main, absent, not absent", "'', other, from is missing"})
    void a_copy_needs_two_of_the_adapters_channels(String from, String to, String complaint) {
        assertThatThrownBy(() -> service.call(
                        LedgerServiceGrpc.getCopyChannelMethod(),
                        CopyChannelRequest.newBuilder().setFrom(from).setTo(to).build()))
                .hasMessageContaining(complaint);
    }

    /** Moves the clock, sees that this record is held back, and lets the pause after a jump pass. */
    private static void jump(Duration by, LedgerRecord record) {
        service.clock().advance(by);
        send(record);
        await().atMost(TIMEOUT)
                .until(() -> isPending(record)
                        && service.bean(SubmissionWorkers.class)
                                .problem(main)
                                .filter(problem -> problem.contains("clock has jumped"))
                                .isPresent());
        assertThat(timesEndorsed(main, record)).isZero();
        service.clock().advance(Duration.ofSeconds(15));
        SKIPPED_NANOS.addAndGet(Duration.ofSeconds(15).toNanos());
    }

    private static void foundOther() {
        sendTo("other", CONSORTIUM.root().record());
        awaitOnOther(CONSORTIUM.root().record());
    }

    private static void awaitOnOther(LedgerRecord record) {
        await().atMost(TIMEOUT)
                .until(() ->
                        ELSEWHERE.stream().anyMatch(event -> event.getRecord().equals(record)));
    }

    private static long timesEndorsed(FaultInjectingLedger ledger, LedgerRecord record) {
        return ledger.endorsed.stream().filter(batch -> batch.contains(record)).count();
    }

    private static long rowsEverPending() {
        return service.jdbc()
                .sql("SELECT last_value FROM pending_id_seq")
                .query(Long.class)
                .single();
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
        sendTo("main", records);
    }

    private static void sendTo(String channel, LedgerRecord... records) {
        sendTo(channel, false, records);
    }

    private static void sendTo(String channel, boolean urgent, LedgerRecord... records) {
        List<RecordEvent> events = Arrays.stream(records)
                .map(record -> RecordEvent.newBuilder()
                        .setChannel(channel)
                        .setRecord(record)
                        .setUrgent(urgent)
                        .build())
                .toList();
        await().atMost(TIMEOUT)
                .ignoreExceptions()
                .untilAsserted(() -> service.bean(Topics.class).publish(Topic.RECORDS, channel, events));
    }

    private static List<CommittedEvent> answers(LedgerRecord record, int atLeast) {
        ByteString id = Records.id(record);
        return await().atMost(TIMEOUT)
                .until(
                        () -> COMMITTED.stream()
                                .filter(event ->
                                        event.getOutcome().getRecordId().equals(id))
                                .toList(),
                        events -> events.size() >= atLeast);
    }
}
