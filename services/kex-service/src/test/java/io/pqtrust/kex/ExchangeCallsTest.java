package io.pqtrust.kex;

import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.ConfirmExchangeRequest;
import io.pqtrust.api.kex.v1.CreateExchangeRequest;
import io.pqtrust.api.kex.v1.Delivery;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.kex.v1.GetExchangeRequest;
import io.pqtrust.api.kex.v1.GetPrekeyStockRequest;
import io.pqtrust.api.kex.v1.GetUserRequest;
import io.pqtrust.api.kex.v1.ListExchangesRequest;
import io.pqtrust.api.kex.v1.Login;
import io.pqtrust.api.kex.v1.PrekeyOffer;
import io.pqtrust.api.kex.v1.PrekeyServiceGrpc;
import io.pqtrust.api.kex.v1.PrekeyStock;
import io.pqtrust.api.kex.v1.PublishPrekeysRequest;
import io.pqtrust.api.kex.v1.ReceiveExchangeRequest;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.api.kex.v1.UserServiceGrpc;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.UnitOfWork;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestPrekeys;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.EvidenceVerifier;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.status.Heartbeats;
import java.lang.reflect.Proxy;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An exchange in three calls: what each waits for, what it leaves out, and what it costs. */
class ExchangeCallsTest {
    private static final TestService SERVICE = new TestService(KexService.class);
    private static final TestConsortium CONSORTIUM = new TestConsortium(SERVICE.clock());
    private static final TestAuthority ISSUER = CONSORTIUM.issuer();
    private static final TestLedger LEDGER = new TestLedger(SERVICE, CONSORTIUM);
    private static final int LONGEST_WAIT = 10_000;

    private TestUser alice;
    private TestUser bob;
    private TestPrekeys prekeys;
    private String asAlice;
    private String asBob;

    @BeforeAll
    static void start() {
        LEDGER.found(CONSORTIUM.newRoot("CN=Rival Root"));
    }

    @AfterAll
    static void stop() {
        SERVICE.close();
    }

    @BeforeEach
    void enrol() {
        LEDGER.pass(Duration.ofSeconds(1));
        alice = LEDGER.anchored(ISSUER.user("Alice"));
        bob = LEDGER.anchored(ISSUER.user("Bob"));
        prekeys = new TestPrekeys(CONSORTIUM, bob, 16, 4);
        LEDGER.commit(prekeys.record(), TestPrekeys.fallback(CONSORTIUM, bob).record());
        asAlice = LEDGER.login(alice);
        asBob = LEDGER.login(bob);
    }

    @Test
    void a_send_and_a_receive_each_wait_until_the_envelope_is_anchored() {
        SealedEnvelope envelope = prekeys.envelope(alice, 0);
        var next =
                inBackground(() -> receive(ReceiveExchangeRequest.newBuilder().setWaitMillis(LONGEST_WAIT)));
        var named = inBackground(() -> receive(byId(envelope).setWaitMillis(LONGEST_WAIT)));
        var sent = inBackground(
                () -> send(request(envelope).setWaitMillis(LONGEST_WAIT).setBrief(true)));
        awaitPending(envelope);
        assertThat(List.of(next, named, sent)).noneMatch(CompletableFuture::isDone);

        LEDGER.commit(envelope.toRecord());

        assertThat(sent.join().getAnchor().getState()).isEqualTo(AnchorState.ANCHOR_STATE_ANCHORED);
        assertThat(sent.join().hasEnvelope()).isFalse();
        assertThat(next.join()).isEqualTo(named.join());
        assertThat(next.join().getExchange().getEnvelope()).isEqualTo(envelope.signed());
        assertThat(EvidenceVerifier.of(next.join().getEvidence(), CONSORTIUM.trustList())
                        .verifyPastSigner(
                                envelope.sender(), envelope.time(), CONSORTIUM.now(), Heartbeats.DEFAULT_MAX_AGE)
                        .leaf())
                .isEqualTo(alice.identity());
    }

    @Test
    void a_wait_that_runs_out_says_how_things_stand() {
        SealedEnvelope envelope = prekeys.envelope(alice, 0);

        assertThat(receive(ReceiveExchangeRequest.newBuilder().setWaitMillis(1)).hasExchange())
                .isFalse();
        assertRefused(
                ProblemCode.UNKNOWN_ENVELOPE,
                "no envelope",
                () -> receive(byId(envelope).setWaitMillis(1)));
        assertThat(send(request(envelope).setWaitMillis(1)).getAnchor().getState())
                .isEqualTo(AnchorState.ANCHOR_STATE_PENDING);
        assertRefused(ProblemCode.NOT_A_PARTY, "not in your inbox", () -> receive(byId(envelope)));
    }

    @Test
    void a_user_who_is_revoked_while_waiting_gets_nothing() {
        SealedEnvelope envelope = prekeys.envelope(alice, 0);
        var next =
                inBackground(() -> receive(ReceiveExchangeRequest.newBuilder().setWaitMillis(LONGEST_WAIT)));
        send(request(envelope));

        LEDGER.commit(envelope.toRecord(), ISSUER.revoke(bob.identity()));

        assertThat(next)
                .failsWithin(Duration.ofMinutes(1))
                .withThrowableThat()
                .withMessageContaining("the token has ended");
    }

    @Test
    void a_send_that_is_committed_is_not_refused_though_its_token_ends_while_it_waits() {
        SealedEnvelope envelope = prekeys.envelope(alice, 0);
        var sent = inBackground(
                () -> send(request(envelope).setWaitMillis(LONGEST_WAIT).setBrief(true)));
        awaitPending(envelope);

        LEDGER.commit(envelope.toRecord(), ISSUER.revoke(alice.identity()));

        assertThat(sent.join().getId()).isEqualTo(envelope.id().toString());
    }

    @Test
    void a_new_user_waits_for_their_certificates_and_their_cas_first_heartbeat() {
        TestAuthority issuer = CONSORTIUM.root().subordinate("CN=New CA");
        TestUser carol = issuer.user("Carol");
        var found = inBackground(() -> lookUp(user(carol)
                .setWaitMillis(LONGEST_WAIT)
                .setWaitForKem(carol.kem().ref().serial().toString())));

        LEDGER.commit(issuer.record(), carol.identity().toRecord());
        LEDGER.commit(issuer.heartbeat());
        LEDGER.login(carol);
        assertThat(found).isNotDone();
        LEDGER.commit(carol.kem().toRecord());

        assertThat(found.join().getKem().getSerial())
                .isEqualTo(carol.kem().ref().serial().toString());
    }

    @Test
    void a_wait_sees_a_change_that_came_just_before_it_began() {
        TestUser carol = ISSUER.user("Carol");
        LEDGER.commit(carol.identity().toRecord());
        Directory directory = SERVICE.bean(Directory.class);
        CallContext call = cachedCall();
        Chain identity = directory.chain(carol.identity().ref(), call);
        assertThat(directory.currentKem(identity, call)).isEmpty();
        LEDGER.commit(carol.kem().toRecord());

        List<Boolean> looks = new ArrayList<>();
        directory.await(
                Duration.ofSeconds(1),
                () -> directory.currentKem(identity, call).isPresent(),
                looks::add,
                call);

        assertThat(looks).containsExactly(true);
    }

    @Test
    void a_certificate_that_was_read_in_a_failed_transaction_is_stored_by_the_next() {
        TestUser carol = ISSUER.user("Carol");
        assertThatIllegalStateException()
                .isThrownBy(() -> SERVICE.inTransaction(() -> {
                    LEDGER.anchored(carol);
                    throw new IllegalStateException("the connection broke");
                }));

        LEDGER.anchored(carol);

        assertThat(LEDGER.lookUp(carol).hasKem()).isTrue();
    }

    @Test
    void confirmations_read_the_envelopes_that_are_not_in_memory_one_at_a_time() {
        SealedEnvelope first = prekeys.envelope(alice, 0);
        SealedEnvelope second = prekeys.envelope(alice, 1);
        LEDGER.commit(first.toRecord(), second.toRecord());
        // Memory holds them by their record ids.
        SERVICE.jdbc()
                .sql("UPDATE envelopes SET record_id = sha256(record_id) WHERE id IN (?, ?)")
                .params(first.id().toString(), second.id().toString())
                .update();

        List<String> statements = StatementLog.during(() -> LEDGER.commit(
                confirmation(first, bob).toRecord(), confirmation(second, bob).toRecord()));

        assertThat(statements)
                .filteredOn(sql -> sql.contains("signed FROM envelopes"))
                .hasSize(2);
        assertThat(List.of(first, second))
                .allMatch(envelope -> receive(byId(envelope)).getExchange().getAcknowledged());
    }

    @Test
    void what_the_client_holds_is_not_sent_again_until_it_changes() {
        User first = lookUp(user(bob).setPrekeys(2));
        String trustList =
                Sha256.hex(CONSORTIUM.trustList().signed().getPayload().toByteArray());
        var again = user(bob)
                .setPrekeys(1)
                .setBrief(true)
                .addAllKnown(
                        List.of(first.getEvidenceHash(), first.getPrekeys(0).getBatchHash(), trustList));

        assertThat(first.getEvidence().getTrustListsList()).hasSize(1);
        assertThat(first.getPrekeysList()).extracting(PrekeyOffer::hasBatch).containsExactly(true, false);
        assertThat(lookUp(again).getSerializedSize()).isLessThan(512);

        LEDGER.pass(Duration.ofSeconds(1));
        User later = lookUp(again);
        assertThat(later.getEvidenceHash()).isNotEqualTo(first.getEvidenceHash());
        assertThat(later.getEvidence().getHeartbeatsList()).hasSize(2);
        assertThat(later.getEvidence().getTrustListsList()).isEmpty();

        LEDGER.commit(ISSUER.revoke(bob.identity()));
        assertRefused(ProblemCode.CERTIFICATE_REVOKED, "key compromise", () -> lookUp(again));
    }

    @Test
    void a_revoked_sender_is_refused_whatever_the_recipient_holds_and_does_not_block_the_inbox() {
        SealedEnvelope envelope = prekeys.envelope(alice, 0);
        LEDGER.commit(envelope.toRecord());
        var knowing = byId(envelope).addKnown(receive(byId(envelope)).getEvidenceHash());
        assertThat(receive(knowing).hasEvidence()).isFalse();

        LEDGER.commit(ISSUER.revoke(alice.identity()));

        assertRefused(ProblemCode.CERTIFICATE_REVOKED, "key compromise", () -> receive(knowing));
        Delivery next = receive(knowing.clearId());
        assertThat(next.getExchange().getId()).isEqualTo(envelope.id().toString());
        assertThat(next.getEvidenceHash()).isEmpty();
        assertThat(receive(knowing.setCursor(next.getExchange().getCursor())).hasExchange())
                .isFalse();
    }

    @Test
    void concurrent_senders_get_different_prekeys_and_each_only_its_share() {
        List<CompletableFuture<User>> asked = Stream.generate(
                        () -> inBackground(() -> lookUp(user(bob).setPrekeys(2))))
                .limit(8)
                .toList();
        List<String> offered = asked.stream()
                .flatMap(answer -> answer.join().getPrekeysList().stream())
                .map(offer -> Records.hex(offer.getId()))
                .toList();
        assertThat(offered).hasSize(16).doesNotHaveDuplicates();

        List<String> held = offered.subList(0, 3);
        assertThat(lookUp(user(bob).setPrekeys(8).addAllHeldPrekeys(held)).getPrekeysList())
                .singleElement()
                .matches(offer -> !held.contains(Records.hex(offer.getId())));
        assertThat(lookUp(user(bob).setPrekeys(8).addAllHeldPrekeys(offered.subList(0, 4)))
                        .getPrekeysList())
                .singleElement()
                .matches(offer -> SignedPrekeys.of(offer.getBatch()).fallback().isPresent());
        assertRefused(
                ProblemCode.INVALID_REQUEST,
                "at most 64",
                () -> lookUp(user(bob).setPrekeys(65)));
        assertRefused(
                ProblemCode.FORBIDDEN,
                "role user",
                () -> SERVICE.call(
                        UserServiceGrpc.getGetUserMethod(),
                        user(bob).setPrekeys(1).build()));
    }

    @Test
    void a_send_brings_the_next_prekey_while_the_share_lasts_and_the_recipient_hears_when_to_top_up() {
        for (int spent = 1; spent <= 4; spent++) {
            SealedEnvelope envelope = prekeys.envelope(alice, spent);
            PrekeyOffer next = send(request(envelope).setNextPrekeys(true)).getNextPrekeys(0);
            LEDGER.commit(envelope.toRecord());

            assertThat(next.hasId()).isEqualTo(spent < 4);
            assertThat(next.getId()).isNotEqualTo(prekeys.prekey(spent).id().bytes());
            assertThat(receive(byId(envelope)).getPrekeysLow()).isEqualTo(spent >= 2);
        }

        var topUp = PublishPrekeysRequest.newBuilder()
                .setBatch(new TestPrekeys(CONSORTIUM, bob, 4, 4).record().getPrekeys());
        SERVICE.call(PrekeyServiceGrpc.getPublishPrekeysMethod(), topUp.build(), asBob);
        assertThat(receive(ReceiveExchangeRequest.newBuilder()).getPrekeysLow()).isFalse();
        Supplier<PrekeyStock> retry = () -> SERVICE.call(
                PrekeyServiceGrpc.getPublishPrekeysMethod(),
                topUp.setWaitMillis(LONGEST_WAIT).build(),
                asBob);
        var waiting = inBackground(retry);
        LEDGER.commit(LedgerRecord.newBuilder().setPrekeys(topUp.getBatch()).build());
        assertThat(waiting.join().getAvailableCount()).isEqualTo(16);
        assertThat(retry.get()).isEqualTo(waiting.join());
    }

    @Test
    void a_stock_is_listed_once_for_each_batch_and_loses_what_is_spent_meanwhile() {
        assertThat(available()).hasSize(16);
        // Behind the service's back, so that the answer shows whether it has listed the prekeys again.
        withdraw(prekeys.prekey(15).id());

        LEDGER.commit(
                prekeys.envelope(alice, 0).toRecord(),
                prekeys.envelope(alice, 1).toRecord());
        LEDGER.commit(prekeys.envelope(alice, 2).toRecord());
        assertThat(available()).containsExactlyInAnyOrderElementsOf(ids(prekeys, 3, 16));

        var topUp = new TestPrekeys(CONSORTIUM, bob, 4, 4);
        LEDGER.commit(
                prekeys.envelope(alice, 3).toRecord(),
                topUp.record(),
                topUp.envelope(alice, 0).toRecord());
        assertThat(available()).hasSize(14).containsAll(ids(prekeys, 4, 15)).containsAll(ids(topUp, 1, 4));
    }

    @Test
    void a_stock_loses_what_a_replica_of_the_first_release_has_counted_as_spent() {
        LEDGER.commit(prekeys.envelope(alice, 0).toRecord());
        assertThat(available()).hasSize(15);

        withdraw(prekeys.prekey(1).id());
        SERVICE.jdbc()
                .sql("UPDATE prekey_spending SET spent = 2 WHERE holder = ?")
                .param(bob.kem().ref().toString())
                .update();

        assertThat(available()).containsExactlyInAnyOrderElementsOf(ids(prekeys, 2, 16));
    }

    @Test
    void a_sender_who_asks_is_told_that_the_recipient_has_renewed() {
        send(request(prekeys.envelope(alice, 0)).setRequireCurrent(true));
        LEDGER.anchored(ISSUER.again(bob));

        assertRefused(
                ProblemCode.RECIPIENT_CHANGED,
                "later certificates",
                () -> send(request(prekeys.envelope(alice, 1)).setRequireCurrent(true)));
        send(request(prekeys.envelope(alice, 1)));
    }

    @Test
    void retries_under_one_idempotency_key_all_succeed_and_queue_the_envelope_once() {
        SealedEnvelope envelope = prekeys.envelope(alice, 0);
        List<CompletableFuture<Integer>> racing = Stream.generate(() -> inBackground(() -> post(envelope, "one")))
                .limit(8)
                .toList();

        assertThat(racing).extracting(CompletableFuture::join).containsOnly(202);
        assertThat(queued(envelope)).isOne();
        LEDGER.commit(envelope.toRecord());
        assertThat(post(envelope, "one")).isEqualTo(202);
        assertThat(post(envelope, "another")).isEqualTo(409);
    }

    @Test
    void of_many_answers_to_one_challenge_one_gets_a_token_and_an_altered_challenge_gets_none() {
        var logins = new TestLogins(SERVICE);
        Login challenge = logins.challenge(alice, "pay\nroll");
        byte[] altered = Base64.getUrlDecoder().decode(challenge.getId());
        altered[altered.length - 1]++;
        Login forged = challenge.toBuilder()
                .setId(Base64.getUrlEncoder().withoutPadding().encodeToString(altered))
                .setAudience("pay\nrolm")
                .build();
        assertRefused(ProblemCode.UNKNOWN_CHALLENGE, "unknown", () -> logins.answer(alice, forged));

        List<CompletableFuture<Optional<ProblemCode>>> racing = Stream.generate(() -> inBackground(() ->
                        Problems.refusal(() -> logins.answer(alice, challenge)).map(ProblemException::problemCode)))
                .limit(8)
                .toList();

        assertThat(racing.stream().flatMap(answer -> answer.join().stream()))
                .hasSize(7)
                .containsOnly(ProblemCode.UNKNOWN_CHALLENGE);
    }

    @Test
    void one_batch_of_records_is_judged_in_the_ledgers_order() {
        TestUser carol = ISSUER.user("Carol");
        var few = new TestPrekeys(CONSORTIUM, carol, 4, 1);
        TestPrekeys replaced = TestPrekeys.fallback(CONSORTIUM, carol);
        TestPrekeys fallback = TestPrekeys.fallback(CONSORTIUM, carol);
        SealedEnvelope first = few.envelope(alice, 0);
        SealedEnvelope afterTopUp = few.envelope(alice, 1);
        SealedEnvelope byFallback = replaced.envelope(bob, 0);

        LEDGER.commit(
                carol.identity().toRecord(),
                carol.kem().toRecord(),
                few.envelope(alice, 2).toRecord(),
                few.record(),
                replaced.record(),
                first.toRecord(),
                few.envelope(bob, 0).toRecord(),
                few.envelope(alice, 2).toRecord(),
                confirmation(first, carol).toRecord(),
                new TestPrekeys(CONSORTIUM, carol, 1, 1).record(),
                afterTopUp.toRecord(),
                byFallback.toRecord(),
                fallback.record(),
                replaced.envelope(alice, 0).toRecord(),
                ISSUER.revoke(bob.identity()),
                few.envelope(bob, 3).toRecord());

        String asCarol = LEDGER.login(carol);
        assertThat(SERVICE.call(
                                ExchangeServiceGrpc.getListExchangesMethod(),
                                ListExchangesRequest.getDefaultInstance(),
                                asCarol)
                        .getExchangesList())
                .extracting(exchange -> exchange.getId() + exchange.getAcknowledged())
                .containsExactly(first.id() + "true", afterTopUp.id() + "false", byFallback.id() + "false");
        PrekeyStock stock = SERVICE.call(
                PrekeyServiceGrpc.getGetPrekeyStockMethod(), GetPrekeyStockRequest.getDefaultInstance(), asCarol);
        assertThat(stock.getAvailableList())
                .hasSize(3)
                .contains(few.prekey(2).id().bytes(), few.prekey(3).id().bytes());
        assertThat(stock.getMostSpent()).isOne();
        assertThat(stock.getFallback().getId())
                .isEqualTo(fallback.prekey(0).id().bytes());
    }

    @Test
    void the_projection_takes_as_many_statements_for_many_exchanges_as_for_one() {
        assertThat(projecting(12)).isEqualTo(projecting(1)).hasSize(22);
    }

    /** Calls that arrive together share each of these. A call reads the revisions again if it stalls, so those are not counted. */
    @Test
    void an_exchange_takes_two_commits_and_six_reads_and_a_login_one_commit() {
        exchange(prekeys.envelope(alice, 0));
        var topUp = new TestPrekeys(CONSORTIUM, bob, 32, 12);
        LEDGER.commit(topUp.record());

        assertThat(exchange(topUp.envelope(alice, 0)))
                .extracting(ExchangeCallsTest::firstTable)
                .containsExactly(
                        "prekey_stocks",
                        "envelopes",
                        "INSERT envelopes",
                        "kit.anchors",
                        "inboxes",
                        "kit.anchors",
                        "inboxes",
                        "INSERT kit.outbox");
        assertThat(withoutRevisions(StatementLog.during(() -> LEDGER.login(alice))))
                .extracting(ExchangeCallsTest::firstTable)
                .containsExactly("INSERT user_tokens");
    }

    /** A plan that is made now, while the tables are small, is kept as they grow. */
    @Test
    void no_statement_of_an_exchange_reads_a_whole_table_or_a_whole_inbox() {
        List<String> statements = new ArrayList<>(exchange(prekeys.envelope(alice, 0)));
        statements.addAll(projecting(1));
        statements.addAll(StatementLog.during(this::available));

        List<String> plans = statements.stream()
                .flatMap(joined -> Stream.of(joined.split(";", -1)))
                .filter(sql -> Pattern.compile("inboxes|envelopes|prekey|fallback_")
                        .matcher(sql)
                        .find())
                .distinct()
                .flatMap(sql -> Stream.of("on", "off").map(loops -> sql + "\n" + genericPlan(sql, loops)))
                .toList();

        assertThat(plans)
                .hasSizeGreaterThan(24)
                .allSatisfy(plan -> assertThat(plan)
                        .doesNotContain("Seq Scan", "inboxes_recipient_position_idx")
                        .doesNotContainPattern("Index (Only )?Scan .*\n(?! *Index Cond)"));
    }

    @Test
    void every_call_of_an_exchange_is_labelled_with_its_algorithms() {
        SealedEnvelope envelope = prekeys.envelope(alice, 0);
        exchange(envelope);
        lookUp(user(bob));
        LEDGER.offer(alice, bob);
        SERVICE.call(PrekeyServiceGrpc.getGetPrekeyStockMethod(), GetPrekeyStockRequest.getDefaultInstance(), asBob);
        SERVICE.call(
                PrekeyServiceGrpc.getPublishPrekeysMethod(),
                PublishPrekeysRequest.newBuilder()
                        .setBatch(TestPrekeys.fallback(CONSORTIUM, bob).record().getPrekeys())
                        .build(),
                asBob);
        SERVICE.call(ExchangeServiceGrpc.getListExchangesMethod(), ListExchangesRequest.getDefaultInstance(), asBob);
        SERVICE.call(
                ExchangeServiceGrpc.getGetExchangeMethod(),
                GetExchangeRequest.newBuilder().setId(envelope.id().toString()).build(),
                asBob);

        String signature = bob.identity().certificate().publicKey().algorithm().name();
        String kem = bob.kem().certificate().publicKey().algorithm().name();
        for (String operation : List.of("CreateLogin", "AnswerLogin", "ListExchanges")) {
            assertThat(labels(operation)).as(operation).containsExactly(signature + " " + signature);
        }
        for (String operation : List.of(
                "GetUser",
                "GetPrekey",
                "GetPrekeyStock",
                "PublishPrekeys",
                "CreateExchange",
                "GetExchange",
                "ConfirmExchange")) {
            assertThat(labels(operation)).as(operation).containsExactly(signature + " " + kem);
        }
        assertThat(labels("ReceiveExchange")).contains(signature + " " + kem).noneMatch(text -> text.contains("none"));
    }

    @Test
    @Tag("slow")
    void another_replica_takes_the_challenge_is_woken_and_heeds_a_revocation_at_once() {
        try (TestService replica = SERVICE.replica().start()) {
            String token = new TestLogins(replica).answer(bob, new TestLogins(SERVICE).challenge(bob, ""));
            var next = ReceiveExchangeRequest.newBuilder();
            Supplier<Delivery> receive =
                    () -> replica.call(ExchangeServiceGrpc.getReceiveExchangeMethod(), next.build(), token);
            assertThat(receive.get().hasExchange()).isFalse();
            next.setWaitMillis(LONGEST_WAIT);
            var waiting = inBackground(receive);
            SealedEnvelope envelope = prekeys.envelope(alice, 0);
            send(request(envelope));

            LEDGER.commit(envelope.toRecord());
            assertThat(waiting.join().getExchange().getEnvelope()).isEqualTo(envelope.signed());

            LEDGER.commit(ISSUER.revoke(bob.identity()));
            assertRefused(ProblemCode.INVALID_TOKEN, "was revoked", receive::get);
        }
    }

    /** Returns the statements of the three calls. */
    private List<String> exchange(SealedEnvelope envelope) {
        List<String> statements = new ArrayList<>(
                StatementLog.during(() -> send(request(envelope).setBrief(true).setRequireCurrent(true))));
        LEDGER.commit(envelope.toRecord());
        statements.addAll(StatementLog.during(() -> {
            receive(byId(envelope));
            SERVICE.call(
                    ExchangeServiceGrpc.getConfirmExchangeMethod(),
                    ConfirmExchangeRequest.newBuilder()
                            .setId(envelope.id().toString())
                            .setConfirmation(confirmation(envelope, bob).signed())
                            .build(),
                    asBob);
        }));
        return withoutRevisions(statements);
    }

    /** The statements that apply this many new users, each with prekeys, an exchange and then a revocation. */
    private List<String> projecting(int users) {
        List<LedgerRecord> records = new ArrayList<>();
        List<LedgerRecord> enrolments = new ArrayList<>();
        for (int i = 0; i < users; i++) {
            TestUser user = ISSUER.user("User " + i);
            var own = new TestPrekeys(CONSORTIUM, user, 2, 1);
            SealedEnvelope envelope = own.envelope(alice, 0);
            enrolments.addAll(user.records());
            Collections.addAll(
                    records,
                    own.record(),
                    envelope.toRecord(),
                    confirmation(envelope, user).toRecord(),
                    ISSUER.revoke(user.identity()));
        }
        LEDGER.commit(enrolments.toArray(LedgerRecord[]::new));
        return StatementLog.during(() -> LEDGER.commit(records.toArray(LedgerRecord[]::new)));
    }

    private List<ByteString> available() {
        return SERVICE.call(
                        PrekeyServiceGrpc.getGetPrekeyStockMethod(), GetPrekeyStockRequest.getDefaultInstance(), asBob)
                .getAvailableList();
    }

    private static List<ByteString> ids(TestPrekeys batch, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(at -> batch.prekey(at).id().bytes())
                .toList();
    }

    private static void withdraw(PrekeyId id) {
        SERVICE.jdbc()
                .sql("UPDATE prekeys SET available = false WHERE id = ?")
                .param(id.bytes().toByteArray())
                .update();
    }

    /** Without nested loops, it is the plan for a table at which the planner prefers another join. */
    private static String genericPlan(String sql, String nestedLoops) {
        var count = new AtomicInteger();
        String numbered = Pattern.compile("\\?").matcher(sql).replaceAll(_ -> "\\$" + count.incrementAndGet());
        // The driver would take the parameters for its own.
        SERVICE.jdbc().sql("""
                CREATE OR REPLACE FUNCTION generic_plan(statement text) RETURNS SETOF text LANGUAGE plpgsql
                SET enable_nestloop = %s
                AS 'BEGIN RETURN QUERY EXECUTE ''EXPLAIN (GENERIC_PLAN) '' || statement; END'""".formatted(nestedLoops)).update();
        return SERVICE.jdbc()
                .sql("SELECT string_agg(line || chr(10), '') FROM generic_plan(?) line")
                .param(numbered)
                .query(String.class)
                .single();
    }

    private static List<String> withoutRevisions(List<String> statements) {
        return statements.stream().filter(sql -> !sql.contains("kit.revisions")).toList();
    }

    private static String firstTable(String sql) {
        Matcher table = Pattern.compile("(?:(INSERT |UPDATE )(?:INTO )?|FROM )(?!unnest)([\\w.]+)")
                .matcher(sql);
        return table.find() ? Objects.toString(table.group(1), "") + table.group(2) : sql;
    }

    private static Set<String> labels(String operation) {
        return SERVICE
                .bean(MeterRegistry.class)
                .find("pqtrust.request.duration")
                .tags("operation", operation, "outcome", "ok", "protocol", "grpc")
                .timers()
                .stream()
                .map(Timer::getId)
                .map(id -> id.getTag("signature") + " " + id.getTag("algorithm"))
                .collect(Collectors.toSet());
    }

    private static void awaitPending(SealedEnvelope envelope) {
        await().atMost(Duration.ofMinutes(1)).until(() -> queued(envelope) == 1);
    }

    private static long queued(SealedEnvelope envelope) {
        return SERVICE.jdbc()
                .sql("SELECT count(*) FROM kit.outbox WHERE record_id = ?")
                .param(Records.id(envelope.toRecord()).toByteArray())
                .query(Long.class)
                .single();
    }

    private int post(SealedEnvelope envelope, String idempotencyKey) {
        try (HttpClient client = HttpClient.newHttpClient()) {
            return client.sendAsync(
                            HttpRequest.newBuilder(SERVICE.url("/v1/exchanges"))
                                    .header("Authorization", "Bearer " + asAlice)
                                    .header("Content-Type", "application/x-protobuf")
                                    .header("Idempotency-Key", idempotencyKey)
                                    .POST(HttpRequest.BodyPublishers.ofByteArray(
                                            request(envelope).build().toByteArray()))
                                    .build(),
                            HttpResponse.BodyHandlers.discarding())
                    .join()
                    .statusCode();
        }
    }

    /** A call that caches answer, as they do a user's. */
    private static CallContext cachedCall() {
        UnitOfWork unit = UnitOfWork.cached();
        return (CallContext) Proxy.newProxyInstance(
                CallContext.class.getClassLoader(),
                new Class<?>[] {CallContext.class},
                (_, method, arguments) -> method.getName().equals("unitOfWork")
                        ? unit
                        : method.invoke(CallContext.internal(), arguments));
    }

    private static <T> CompletableFuture<T> inBackground(Supplier<T> call) {
        return CompletableFuture.supplyAsync(call, Thread::startVirtualThread);
    }

    private static KeyConfirmation confirmation(SealedEnvelope envelope, TestUser user) {
        return KeyConfirmation.sign(
                CONSORTIUM.id(), envelope.id(), Secret.random(), user.identity(), user.identityKey(), CONSORTIUM.now());
    }

    private static CreateExchangeRequest.Builder request(SealedEnvelope envelope) {
        return CreateExchangeRequest.newBuilder().setEnvelope(envelope.signed());
    }

    private static ReceiveExchangeRequest.Builder byId(SealedEnvelope envelope) {
        return ReceiveExchangeRequest.newBuilder().setId(envelope.id().toString());
    }

    private static GetUserRequest.Builder user(TestUser user) {
        return GetUserRequest.newBuilder()
                .setSerial(user.identity().ref().serial().toString());
    }

    private Exchange send(CreateExchangeRequest.Builder request) {
        return SERVICE.call(ExchangeServiceGrpc.getCreateExchangeMethod(), request.build(), asAlice);
    }

    private Delivery receive(ReceiveExchangeRequest.Builder request) {
        return SERVICE.call(ExchangeServiceGrpc.getReceiveExchangeMethod(), request.build(), asBob);
    }

    private User lookUp(GetUserRequest.Builder request) {
        return SERVICE.call(UserServiceGrpc.getGetUserMethod(), request.build(), asAlice);
    }
}
