package io.pqtrust.kex;

import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.Placement;
import io.pqtrust.api.event.v1.ReplayEvent;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.kex.v1.GetExchangeSignerRequest;
import io.pqtrust.api.kex.v1.GetPrekeyStockRequest;
import io.pqtrust.api.kex.v1.ListExchangesRequest;
import io.pqtrust.api.kex.v1.PrekeyServiceGrpc;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.crypto.Secret;
import io.pqtrust.devstack.kafka.KafkaBroker;
import io.pqtrust.kit.TestDatabases;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.kit.messaging.Subscription;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestPrekeys;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.chain.Supersession;
import io.pqtrust.pki.envelope.FirstVersion;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Records;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.registry.HealthContributorRegistry;
import org.springframework.transaction.support.TransactionTemplate;

/** A member upgrades after others have written records that release 0.1.0 skips. */
class UpgradeTest {
    private static final TestService SERVICE = new TestService(KexService.class);
    private static final TestConsortium CONSORTIUM = new TestConsortium(SERVICE.clock());
    private static final TestAuthority ISSUER = CONSORTIUM.issuer();
    private static final List<CommittedEvent> LEDGER = new CopyOnWriteArrayList<>();
    private static final List<Long> ASKED = new CopyOnWriteArrayList<>();

    private static KafkaBroker kafka;
    private static Subscription<ReplayEvent> adapter;

    private final TestUser alice = enrol("Alice");
    private final TestUser bob = enrol("Bob");

    @BeforeAll
    static void start() {
        kafka = KafkaBroker.start(TestDatabases.scratch("kafka"), SERVICE.kafkaPort(), SERVICE.kafkaPort() + 1);
        SERVICE.pin(CONSORTIUM.trustListFile()).start();
        adapter =
                new Subscription<>(
                        SERVICE.bean(Topics.class),
                        Topic.REPLAYS,
                        ReplayEvent.parser(),
                        SERVICE.bean(TransactionTemplate.class)) {
                    @Override
                    protected void handle(ReplayEvent event) {
                        ASKED.add(event.getPosition());
                    }
                };
        adapter.start();
        commit(CONSORTIUM.trustList().toRecord(), CONSORTIUM.root().record(), ISSUER.record());
        commit(CONSORTIUM.root().heartbeat(), ISSUER.heartbeat());
        await().atMost(Duration.ofMinutes(1)).until(() -> !ASKED.isEmpty());
    }

    @AfterAll
    static void stop() {
        adapter.stop();
        SERVICE.close();
        kafka.close();
    }

    @Test
    void a_skipped_envelope_arrives_and_spends_its_prekey_though_its_sender_has_left_since() {
        var prekeys = new TestPrekeys(CONSORTIUM, bob, 4, 4);
        SealedEnvelope read = FirstVersion.envelope(CONSORTIUM, Secret.random(), "", alice, bob);
        SealedEnvelope skipped = prekeys.envelope(alice, 0);
        commit(prekeys.record(), read.toRecord());
        skip(skipped.toRecord());
        commit(leave(alice), ISSUER.heartbeat());
        assertThat(inbox()).containsExactly(read.id().toString());

        upgrade();
        await().until(() -> cursor("applied") == 0);
        assertRefused(ProblemCode.STALE_STATUS, "reading the ledger again", this::inbox);
        assertThat(statusAges()).isNotEmpty().containsOnly(Double.POSITIVE_INFINITY);
        announce(LEDGER);

        assertThat(inbox()).containsExactly(read.id().toString(), skipped.id().toString());
        assertThat(Supersession.departureIn(sender(skipped))).isPresent();
        var stock = GetPrekeyStockRequest.newBuilder()
                .setSerial(bob.kem().ref().serial().toString())
                .build();
        assertThat(SERVICE.call(PrekeyServiceGrpc.getGetPrekeyStockMethod(), stock, login())
                        .getAvailableList())
                .hasSize(3)
                .doesNotContain(prekeys.prekey(0).id().bytes());
    }

    @Test
    void a_skipped_trust_list_is_followed_with_all_that_it_admitted() {
        TestAuthority newcomer = CONSORTIUM.newRoot("CN=Newcomer Root");
        TestUser carol = newcomer.user("Carol");
        skip(CONSORTIUM.adopt(CONSORTIUM.nextList().addRoots(TestConsortium.trusted(newcomer, TestConsortium.ORG2))));
        commit(newcomer.record(), newcomer.heartbeat());
        carol.records().forEach(UpgradeTest::commit);

        upgrade();
        await().until(() -> cursor("applied") == 0);
        announce(LEDGER);

        assertThat(SERVICE.bean(TrustLists.class)
                        .onLedger(CallContext.internal())
                        .orElseThrow()
                        .sequence())
                .isEqualTo(CONSORTIUM.trustList().sequence());
        assertThat(new TestLogins(SERVICE).login(carol, "")).isNotEmpty();
    }

    @Test
    void a_user_whose_certificates_were_skipped_becomes_known() {
        TestUser dora = CONSORTIUM.user("Dora");
        dora.records().forEach(UpgradeTest::skip);
        commit(ISSUER.heartbeat());

        upgrade();
        await().until(() -> cursor("applied") == 0);
        announce(LEDGER);

        assertThat(new TestLogins(SERVICE).login(dora, "")).isNotEmpty();
    }

    @Test
    void where_nothing_was_skipped_only_the_departures_are_added() {
        SealedEnvelope unread = FirstVersion.envelope(CONSORTIUM, Secret.random(), "", alice, bob);
        commit(unread.toRecord(), leave(alice), ISSUER.heartbeat());
        SERVICE.jdbc().sql("DELETE FROM supersessions").update();
        assertRefused(ProblemCode.CERTIFICATE_REVOKED, "affiliation changed", () -> sender(unread));

        upgrade();
        await().until(() -> cursor("checked") == LEDGER.size());

        assertThat(Supersession.departureIn(sender(unread))).isPresent();
    }

    /** Leaves the cursor as the migration does, and answers the request that follows. */
    private static void upgrade() {
        ASKED.clear();
        SERVICE.clock().advance(Duration.ofSeconds(20));
        SERVICE.jdbc().sql("UPDATE kit.cursors SET checked = 0").update();
        await().atMost(Duration.ofSeconds(30)).until(() -> ASKED.contains(1L));
        publish(LEDGER);
    }

    /** As release 0.1.0 does, moves past a record and applies nothing. */
    private static void skip(LedgerRecord record) {
        append(record);
        SERVICE.jdbc()
                .sql("UPDATE kit.cursors SET applied = :position, seen = :position, checked = :position")
                .param("position", LEDGER.size())
                .update();
    }

    private static TestUser enrol(String name) {
        TestUser user = CONSORTIUM.user(name);
        user.records().forEach(UpgradeTest::commit);
        return user;
    }

    private static LedgerRecord leave(TestUser user) {
        return ISSUER.status(
                user.identity(), State.STATE_REVOKED, RevocationReason.REVOCATION_REASON_AFFILIATION_CHANGED);
    }

    private static void commit(LedgerRecord... records) {
        announce(Stream.of(records).map(UpgradeTest::append).toList());
    }

    private static CommittedEvent append(LedgerRecord record) {
        int position = LEDGER.size() + 1;
        LEDGER.add(CommittedEvent.newBuilder()
                .setChannel(SERVICE.bean(Channels.class).first())
                .setOutcome(Outcome.newBuilder().setRecordId(Records.id(record)).setVerdict(Verdict.VERDICT_ACCEPTED))
                .setRecord(record)
                .setPlacement(Placement.newBuilder()
                        .setBlock(position)
                        .setPosition(position)
                        .setTxId("tx" + position)
                        .setLocal(true)
                        .setTime(Timestamps.of(CONSORTIUM.now())))
                .build());
        return LEDGER.getLast();
    }

    private static void announce(List<CommittedEvent> events) {
        publish(events);
        await().atMost(Duration.ofMinutes(1)).until(() -> cursor("applied") == LEDGER.size());
    }

    private static void publish(List<CommittedEvent> events) {
        SERVICE.bean(Topics.class).publish(Topic.COMMITTED, events.getFirst().getChannel(), events);
    }

    private static long cursor(String column) {
        return SERVICE.jdbc()
                .sql("SELECT " + column + " FROM kit.cursors")
                .query(Long.class)
                .single();
    }

    private String login() {
        return new TestLogins(SERVICE).login(bob, "");
    }

    private List<String> inbox() {
        return SERVICE
                .call(ExchangeServiceGrpc.getListExchangesMethod(), ListExchangesRequest.getDefaultInstance(), login())
                .getExchangesList()
                .stream()
                .map(Exchange::getId)
                .toList();
    }

    private Evidence sender(SealedEnvelope envelope) {
        return SERVICE.call(
                ExchangeServiceGrpc.getGetExchangeSignerMethod(),
                GetExchangeSignerRequest.newBuilder()
                        .setId(envelope.id().toString())
                        .setSerial(envelope.sender().serial().toString())
                        .build(),
                login());
    }

    /** A health check publishes the gauges. */
    private static List<Double> statusAges() {
        ((HealthIndicator) SERVICE.bean(HealthContributorRegistry.class).getContributor("freshness")).health();
        return SERVICE.bean(MeterRegistry.class).find("pqtrust.status.age").gauges().stream()
                .map(Gauge::value)
                .toList();
    }
}
