package io.pqtrust.kex;

import static io.pqtrust.api.ProblemCode.ALREADY_EXISTS;
import static io.pqtrust.api.ProblemCode.CERTIFICATE_EXPIRED;
import static io.pqtrust.api.ProblemCode.CERTIFICATE_REVOKED;
import static io.pqtrust.api.ProblemCode.ENVELOPE_EXPIRED;
import static io.pqtrust.api.ProblemCode.NOT_A_PARTY;
import static io.pqtrust.api.ProblemCode.PREKEY_SPENT;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.ConfirmExchangeRequest;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeRecipient;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.kex.v1.GetExchangeRequest;
import io.pqtrust.api.kex.v1.GetExchangeSignerRequest;
import io.pqtrust.api.kex.v1.GetPrekeyStockRequest;
import io.pqtrust.api.kex.v1.ListExchangesRequest;
import io.pqtrust.api.kex.v1.ListExchangesResponse;
import io.pqtrust.api.kex.v1.PrekeyOffer;
import io.pqtrust.api.kex.v1.PrekeyServiceGrpc;
import io.pqtrust.api.kex.v1.PublishPrekeysRequest;
import io.pqtrust.api.kex.v1.WatchExchangesRequest;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.crypto.Secret;
import io.pqtrust.kit.TestService;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestPrekeys;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.chain.EvidenceVerifier;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Heartbeats;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Inboxes and prekeys at a member that knows the other party only from the ledger. */
class InboxTest {
    private static final TestService SERVICE =
            new TestService(KexService.class).with("pqtrust.kex.token-lifetime", "2m");
    private static final TestConsortium CONSORTIUM = new TestConsortium(SERVICE.clock());
    private static final TestAuthority ISSUER = CONSORTIUM.issuer();
    private static final TestAuthority RIVAL = CONSORTIUM.newRoot("CN=Rival Root");
    private static final TestLedger LEDGER = new TestLedger(SERVICE, CONSORTIUM);

    private TestUser alice;
    private TestUser bob;

    @BeforeAll
    static void start() {
        LEDGER.found(RIVAL);
    }

    @AfterAll
    static void stop() {
        SERVICE.close();
    }

    @BeforeEach
    void enrol() {
        LEDGER.pass(Duration.ZERO);
        alice = LEDGER.anchored(RIVAL.user("Alice"));
        bob = LEDGER.anchored(ISSUER.user("Bob"));
    }

    @Test
    void an_inbox_is_paged_and_outlasts_a_renewal_but_is_not_shared_with_a_copied_user_id() {
        TestUser renewed = LEDGER.anchored(ISSUER.again(bob));
        TestUser copy = LEDGER.anchored(RIVAL.again(bob));
        List<String> sent = List.of(deliver(bob), deliver(renewed), deliver(bob, renewed));

        ListExchangesResponse first =
                list(renewed, ListExchangesRequest.newBuilder().setLimit(2));
        ListExchangesResponse rest = list(bob, ListExchangesRequest.newBuilder().setCursor(first.getNextCursor()));

        assertThat(ids(first)).isEqualTo(sent.subList(0, 2));
        assertThat(ids(rest)).containsExactly(sent.get(2));
        assertThat(rest.hasNextCursor()).isFalse();
        assertThat(ids(list(copy, ListExchangesRequest.newBuilder()))).isEmpty();
        assertRefused(NOT_A_PARTY, "someone else's", () -> get(copy, sent.get(0)));
    }

    @Test
    void an_expired_envelope_leaves_the_inbox_and_stays_with_its_sender() {
        String id = deliver(bob);

        LEDGER.pass(SealedEnvelope.MAX_LIFETIME);

        assertThat(ids(list(bob, ListExchangesRequest.newBuilder()))).isEmpty();
        assertRefused(ENVELOPE_EXPIRED, "expired at", () -> get(bob, id));
        assertThat(get(alice, id).getRecipientsList())
                .extracting(ExchangeRecipient::getSubject)
                .containsExactly("CN=Bob");
    }

    @Test
    void a_confirmation_is_sent_once_and_reaches_the_sender_only_by_the_ledger() {
        Secret key = Secret.random();
        SealedEnvelope envelope = CONSORTIUM.envelope(key, "", alice, bob);
        String id = envelope.id().toString();
        LEDGER.commit(envelope.toRecord());
        KeyConfirmation confirmation = confirmation(envelope, key, bob);

        assertRefused(NOT_A_PARTY, "not in your inbox", () -> confirm(alice, confirmation(envelope, key, alice)));
        assertThat(confirm(bob, confirmation).getState()).isEqualTo(AnchorState.ANCHOR_STATE_PENDING);
        assertThat(ids(list(bob, ListExchangesRequest.newBuilder().setWaiting(true))))
                .isEmpty();
        assertThat(get(alice, id).getRecipients(0).hasConfirmation()).isFalse();

        LEDGER.commit(confirmation.toRecord());

        assertThat(get(alice, id).getRecipients(0).getConfirmation()).isEqualTo(confirmation.signed());
        assertThat(confirm(bob, confirmation(envelope, Secret.random(), bob)).getState())
                .isEqualTo(AnchorState.ANCHOR_STATE_ANCHORED);
    }

    @Test
    void prekeys_from_the_ledger_are_offered_in_turn_within_a_share_and_while_they_outlive_an_envelope() {
        var prekeys = new TestPrekeys(CONSORTIUM, bob, 3, 1);
        TestUser carol = LEDGER.anchored(ISSUER.user("Carol"));
        LEDGER.commit(prekeys.record());
        assertThat(List.of(LEDGER.offer(alice, bob), LEDGER.offer(alice, bob), LEDGER.offer(alice, bob)))
                .doesNotHaveDuplicates()
                .allMatch(PrekeyOffer::hasBatch);

        SealedEnvelope spending = prekeys.envelope(alice, 0);
        LEDGER.commit(spending.toRecord(), spending.toRecord(), prekeys.record());

        assertThat(LEDGER.offer(alice, bob).hasBatch()).isFalse();
        assertThat(List.of(LEDGER.offer(carol, bob), LEDGER.offer(carol, bob), LEDGER.offer(carol, bob)))
                .extracting(PrekeyOffer::getId)
                .containsOnly(
                        prekeys.prekey(1).id().bytes(), prekeys.prekey(2).id().bytes());
        assertRefused(ALREADY_EXISTS, "sent already", () -> LEDGER.send(alice, spending));
        assertRefused(PREKEY_SPENT, "its share", () -> LEDGER.send(alice, prekeys.envelope(alice, 1)));
        assertRefused(PREKEY_SPENT, "is spent", () -> LEDGER.send(carol, prekeys.envelope(carol, 0)));
        LEDGER.commit(prekeys.envelope(carol, 0).toRecord());
        assertThat(ids(list(bob, ListExchangesRequest.newBuilder())))
                .as("with one planted by the endorsers")
                .containsExactly(spending.id().toString());
        LEDGER.pass(Duration.ofDays(90));
        assertThat(LEDGER.offer(carol, bob).hasBatch()).isFalse();
    }

    @Test
    void nobody_publishes_or_counts_another_users_prekeys() {
        Signed batch = new TestPrekeys(CONSORTIUM, bob, 1, 1).record().getPrekeys();

        assertRefused(
                NOT_A_PARTY,
                "another user's",
                () -> SERVICE.call(
                        PrekeyServiceGrpc.getPublishPrekeysMethod(),
                        PublishPrekeysRequest.newBuilder().setBatch(batch).build(),
                        LEDGER.login(alice)));
        assertRefused(
                NOT_A_PARTY,
                "another user's",
                () -> SERVICE.call(
                        PrekeyServiceGrpc.getGetPrekeyStockMethod(),
                        GetPrekeyStockRequest.newBuilder()
                                .setSerial(bob.kem().ref().serial().toString())
                                .build(),
                        LEDGER.login(alice)));
    }

    @Test
    void a_sender_who_has_expired_or_been_superseded_is_vouched_for_and_a_compromised_one_is_not() {
        TestUser brief = LEDGER.anchored(RIVAL.user(
                "Brief", CONSORTIUM.now().minusSeconds(60), CONSORTIUM.now().plusSeconds(600)));
        TestUser robbed = LEDGER.anchored(RIVAL.user("Robbed"));
        List<SealedEnvelope> envelopes = Stream.of(alice, brief, robbed)
                .map(sender -> CONSORTIUM.envelope(sender, bob))
                .toList();
        envelopes.forEach(envelope -> LEDGER.commit(envelope.toRecord()));
        LEDGER.commit(
                RIVAL.status(alice.identity(), State.STATE_REVOKED, RevocationReason.REVOCATION_REASON_SUPERSEDED),
                RIVAL.revoke(robbed.identity()));

        LEDGER.pass(Duration.ofHours(1));

        assertThat(sender(envelopes.get(0))).isEqualTo(alice.identity());
        assertThat(sender(envelopes.get(1))).isEqualTo(brief.identity());
        assertRefused(CERTIFICATE_REVOKED, "key compromise", () -> sender(envelopes.get(2)));
        assertRefused(CERTIFICATE_EXPIRED, "expired at", () -> LEDGER.send(bob, CONSORTIUM.envelope(bob, brief)));
        assertRefused(CERTIFICATE_REVOKED, "superseded", () -> LEDGER.send(bob, CONSORTIUM.envelope(bob, alice)));
    }

    @Test
    void a_hold_on_a_user_shuts_what_a_superseded_key_of_theirs_signed_until_it_is_released() {
        SealedEnvelope envelope = CONSORTIUM.envelope(alice, bob);
        LEDGER.commit(envelope.toRecord());
        TestUser rekeyed = LEDGER.anchored(RIVAL.again(alice));
        TestUser copy = LEDGER.anchored(ISSUER.again(alice));
        LEDGER.commit(
                RIVAL.status(alice.identity(), State.STATE_REVOKED, RevocationReason.REVOCATION_REASON_SUPERSEDED),
                RIVAL.hold(rekeyed.identity()),
                ISSUER.hold(copy.identity()));
        LEDGER.pass(Duration.ofSeconds(1));

        assertRefused(ProblemCode.CERTIFICATE_HELD, "on hold", () -> sender(envelope));

        LEDGER.commit(RIVAL.release(rekeyed.identity()));
        LEDGER.pass(Duration.ofSeconds(1));

        // The hold on another member's copy of the user id counts for nothing.
        assertThat(sender(envelope)).isEqualTo(alice.identity());
    }

    @ParameterizedTest
    @EnumSource(names = {"REVOCATION_REASON_PRIVILEGE_WITHDRAWN", "REVOCATION_REASON_UNSPECIFIED"})
    void revoking_a_user_shuts_what_a_superseded_key_of_theirs_signed_but_not_what_they_sign_once_continued(
            RevocationReason reason) {
        SealedEnvelope before = CONSORTIUM.envelope(alice, bob);
        LEDGER.commit(before.toRecord());
        TestUser rekeyed = LEDGER.anchored(RIVAL.again(alice));
        LEDGER.commit(
                RIVAL.status(alice.identity(), State.STATE_REVOKED, RevocationReason.REVOCATION_REASON_SUPERSEDED),
                RIVAL.status(rekeyed.identity(), State.STATE_REVOKED, reason));
        TestUser continued = LEDGER.anchored(RIVAL.again(alice));
        SealedEnvelope after = CONSORTIUM.envelope(continued, bob);
        LEDGER.commit(
                after.toRecord(),
                RIVAL.status(continued.identity(), State.STATE_REVOKED, RevocationReason.REVOCATION_REASON_SUPERSEDED));
        LEDGER.pass(Duration.ofSeconds(1));

        assertRefused(CERTIFICATE_REVOKED, "later certificate", () -> sender(before));
        assertThat(sender(after)).isEqualTo(continued.identity());
    }

    @Test
    void a_stream_resumes_after_its_last_event_goes_on_live_and_ends_with_its_token() throws Exception {
        deliver(bob);
        String second = deliver(bob);
        String cursor =
                list(bob, ListExchangesRequest.newBuilder()).getExchanges(0).getCursor();

        try (Stream<String> body = stream(SERVICE, cursor).body()) {
            Iterator<String> data =
                    body.filter(line -> line.startsWith("data: ")).iterator();
            assertThat(data.next()).contains(second);
            String live = deliver(bob);
            assertThat(data.next()).contains(live);

            LEDGER.pass(Duration.ofMinutes(3));

            assertThat(data.next()).contains("invalid-token");
            assertThat(data.hasNext()).isFalse();
        }
        assertThat(stream(SERVICE, "nonsense").statusCode()).isEqualTo(400);
    }

    @Test
    @Tag("slow")
    void a_stream_hears_what_another_replica_applies_and_ends_when_its_own_stops() throws Exception {
        try (TestService replica = SERVICE.replica()) {

            try (Stream<String> body = stream(replica.start(), "").body()) {
                Iterator<String> data =
                        body.filter(line -> line.startsWith("data: ")).iterator();
                String live = deliver(bob);
                assertThat(data.next()).contains(live);

                replica.close();

                assertThat(data.next()).contains("unavailable", "stopping");
            }
        }
    }

    @Test
    @Tag("slow")
    void a_user_and_a_replica_have_only_so_many_streams_and_get_a_place_back_when_one_ends() throws Exception {
        try (TestService replica = SERVICE.replica()
                .with("pqtrust.limit.streams", "3")
                .with("pqtrust.limit.user-streams", "2")
                .start()) {
            // A refused stream keeps no place.
            for (int attempt = 0; attempt < 3; attempt++) {
                assertThat(stream(replica, "nonsense").statusCode()).isEqualTo(400);
            }
            List<HttpResponse<Stream<String>>> open =
                    new ArrayList<>(List.of(stream(replica, ""), stream(replica, "")));

            assertTooMany(stream(replica, ""), "too-many-streams", "a user may have 2 streams");
            assertRefused(
                    ProblemCode.TOO_MANY_STREAMS,
                    "a user may have 2 streams",
                    () -> replica.call(
                            ExchangeServiceGrpc.getWatchExchangesMethod(),
                            WatchExchangesRequest.getDefaultInstance(),
                            LEDGER.login(bob)));
            open.add(stream(replica, "", alice));
            assertTooMany(stream(replica, "", alice), "overloaded", "serves 3 streams");

            LEDGER.pass(Duration.ofMinutes(3));
            assertThat(open)
                    .allSatisfy(ended -> assertThat(ended.body()).anyMatch(line -> line.contains("invalid-token")));
            assertThat(List.of(stream(replica, ""), stream(replica, ""))).allMatch(again -> again.statusCode() == 200);
        }
    }

    private static void assertTooMany(HttpResponse<Stream<String>> refused, String code, String limit) {
        assertThat(refused.statusCode()).isEqualTo(429);
        assertThat(refused.headers().firstValue("Retry-After")).isPresent();
        assertThat(refused.body().findFirst().orElseThrow()).contains(code, limit);
    }

    private HttpResponse<Stream<String>> stream(TestService replica, String lastEventId) throws Exception {
        return stream(replica, lastEventId, bob);
    }

    private HttpResponse<Stream<String>> stream(TestService replica, String lastEventId, TestUser user)
            throws Exception {
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(replica.url("/v1/exchanges/stream"))
                                .header("Authorization", "Bearer " + LEDGER.login(user))
                                .header("Last-Event-ID", lastEventId)
                                .build(),
                        HttpResponse.BodyHandlers.ofLines());
    }

    private String deliver(TestUser... recipients) {
        SealedEnvelope envelope = CONSORTIUM.envelope(alice, recipients);
        LEDGER.commit(envelope.toRecord());
        return envelope.id().toString();
    }

    private Registration sender(SealedEnvelope envelope) {
        Evidence evidence = SERVICE.call(
                ExchangeServiceGrpc.getGetExchangeSignerMethod(),
                GetExchangeSignerRequest.newBuilder()
                        .setId(envelope.id().toString())
                        .setSerial(envelope.sender().serial().toString())
                        .build(),
                LEDGER.login(bob));
        return EvidenceVerifier.of(evidence, CONSORTIUM.trustList())
                .verifyPastSigner(envelope.sender(), envelope.time(), CONSORTIUM.now(), Heartbeats.DEFAULT_MAX_AGE)
                .leaf();
    }

    private static KeyConfirmation confirmation(SealedEnvelope envelope, Secret key, TestUser user) {
        return KeyConfirmation.sign(
                CONSORTIUM.id(), envelope.id(), key, user.identity(), user.identityKey(), CONSORTIUM.now());
    }

    private static Anchor confirm(TestUser user, KeyConfirmation confirmation) {
        return SERVICE.call(
                        ExchangeServiceGrpc.getConfirmExchangeMethod(),
                        ConfirmExchangeRequest.newBuilder()
                                .setId(confirmation.envelope().toString())
                                .setConfirmation(confirmation.signed())
                                .build(),
                        LEDGER.login(user))
                .getAnchor();
    }

    private static Exchange get(TestUser user, String id) {
        return SERVICE.call(
                ExchangeServiceGrpc.getGetExchangeMethod(),
                GetExchangeRequest.newBuilder().setId(id).build(),
                LEDGER.login(user));
    }

    private static ListExchangesResponse list(TestUser user, ListExchangesRequest.Builder request) {
        return SERVICE.call(ExchangeServiceGrpc.getListExchangesMethod(), request.build(), LEDGER.login(user));
    }

    private static List<String> ids(ListExchangesResponse page) {
        return page.getExchangesList().stream().map(Exchange::getId).toList();
    }
}
