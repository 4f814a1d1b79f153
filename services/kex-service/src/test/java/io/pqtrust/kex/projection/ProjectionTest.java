package io.pqtrust.kex.projection;

import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.Placement;
import io.pqtrust.api.event.v1.RecordEvent;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.kex.v1.GetUserRequest;
import io.pqtrust.api.kex.v1.ListExchangesRequest;
import io.pqtrust.api.kex.v1.Login;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.api.kex.v1.UserServiceGrpc;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kex.KexService;
import io.pqtrust.kex.TestLogins;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.EvidenceVerifier;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.status.Statuses;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProjectionTest {
    private static TestService service;
    private static TestConsortium consortium;
    private static TestLogins logins;
    private static long position;

    /** Each test has a CA of its own, so that one's missing record leaves the others fresh. */
    private TestAuthority issuer;

    private TestUser alice;
    private TestUser bob;

    @BeforeAll
    static void start() {
        service = new TestService(KexService.class);
        logins = new TestLogins(service);
        consortium = new TestConsortium(service.clock());
        service.pin(consortium.trustListFile()).start();
        service.bean(TrustLists.class).follow(consortium.trustList().signed());
        commit(consortium.root().record());
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @BeforeEach
    void enrol() {
        issuer = consortium.root().subordinate("CN=CA " + position);
        alice = issuer.user("Alice");
        bob = issuer.user("Bob");
        commit(issuer.record(), consortium.root().heartbeat(), issuer.heartbeat());
        Stream.of(alice, bob).flatMap(user -> user.records().stream()).forEachOrdered(ProjectionTest::commit);
    }

    @Test
    void a_users_evidence_satisfies_a_client_that_trusts_only_the_pinned_list() {
        commit(issuer.revoke(alice.identity()), issuer.heartbeat());
        Chain kem = EvidenceVerifier.of(lookUp(bob).getEvidence(), consortium.trustList())
                .verify(bob.kem().ref().serial(), consortium.now(), Heartbeats.DEFAULT_MAX_AGE);
        assertThat(kem.requireKem().leaf()).isEqualTo(bob.identity());
    }

    @Test
    void a_view_past_its_bound_vouches_for_nobody_until_the_next_heartbeat() {
        String token = logins.login(alice, "");
        service.clock().advance(Duration.ofMinutes(6));
        assertRefused(ProblemCode.STALE_STATUS, "a revocation may be missing", () -> lookUp(bob));
        assertRefused(ProblemCode.STALE_STATUS, "a revocation may be missing", () -> logins.login(alice, ""));
        assertRefused(ProblemCode.STALE_STATUS, "a revocation may be missing", () -> inbox(token));

        commit(consortium.root().heartbeat(), issuer.heartbeat());
        assertThat(inbox(token)).isEmpty();
    }

    @Test
    void a_heartbeat_counts_only_once_all_its_records_have_arrived() {
        LedgerRecord withheld = issuer.revoke(bob.identity());
        LedgerRecord later = issuer.revoke(issuer.user("Carol").identity());
        service.clock().advance(Duration.ofMinutes(6));
        commit(later, consortium.root().heartbeat(), issuer.heartbeat());
        assertRefused(ProblemCode.STALE_STATUS, "a revocation may be missing", () -> lookUp(bob));

        commit(withheld);
        assertRefused(ProblemCode.CERTIFICATE_REVOKED, "key compromise", () -> lookUp(bob));
        assertThat(lookUp(alice).hasKem()).isTrue();
    }

    @Test
    void the_own_cas_revocation_holds_before_it_is_on_the_ledger() {
        String token = logins.login(bob, "");
        ahead(issuer.revoke(bob.identity()));
        assertRefused(ProblemCode.CERTIFICATE_REVOKED, "key compromise", () -> lookUp(bob));
        assertRefused(ProblemCode.INVALID_TOKEN, "was revoked", () -> inbox(token));
    }

    @Test
    void a_revocation_that_a_restored_ca_has_forgotten_holds_here_and_shuts_out_nobody_else() {
        LedgerRecord anchored = issuer.revoke(issuer.user("Carol").identity());
        ahead(issuer.sign(Statuses.read(anchored.getStatus()).toBuilder()
                .setCertificate(bob.identity().ref().toId())
                .build()));
        service.clock().advance(Duration.ofSeconds(1));
        commit(anchored, issuer.heartbeat());

        assertThat(lookUp(alice).hasKem()).isTrue();
        assertRefused(ProblemCode.CERTIFICATE_REVOKED, "key compromise", () -> lookUp(bob));
    }

    @Test
    void an_envelope_is_judged_in_ledger_order_whatever_has_arrived_ahead_of_the_ledger() {
        SealedEnvelope envelope = consortium.envelope(alice, bob);
        ahead(issuer.revoke(alice.identity()));
        commit(envelope.toRecord(), envelope.toRecord());
        assertThat(inbox(logins.login(bob, ""))).containsExactly(envelope.id().toString());
    }

    @Test
    void a_revoked_kem_certificate_leaves_the_identity_without_one() {
        commit(issuer.revoke(bob.kem()));
        assertThat(lookUp(bob).hasKem()).isFalse();
    }

    @Test
    void a_release_cannot_undo_a_revocation_in_any_order() {
        LedgerRecord hold = issuer.hold(bob.identity());
        LedgerRecord revocation = issuer.revoke(bob.identity());
        commit(issuer.release(bob.identity()), revocation, hold, issuer.heartbeat());
        assertRefused(ProblemCode.CERTIFICATE_REVOKED, "key compromise", () -> lookUp(bob));
    }

    @Test
    void records_planted_by_the_endorsers_are_ignored() {
        TestAuthority rogue = consortium.newRoot("CN=Rogue");
        TestUser mallory = rogue.user("Bob");
        commit(rogue.record(), mallory.records().getFirst(), rogue.revoke(alice.identity()));
        commit(consortium.sign(consortium.envelope(alice, bob).content().toBuilder(), mallory.identityKey()));

        assertRefused(ProblemCode.UNKNOWN_CERTIFICATE, "is not on the ledger", () -> lookUp(mallory));
        assertThat(lookUp(alice).hasKem()).isTrue();
        assertThat(inbox(logins.login(bob, ""))).isEmpty();
    }

    @Test
    void tokens_and_challenges_expire() {
        String token = logins.login(alice, "");
        Login challenge = logins.challenge(alice, "");
        service.clock().advance(Duration.ofMinutes(16));
        commit(consortium.root().heartbeat(), issuer.heartbeat());
        assertRefused(ProblemCode.INVALID_TOKEN, "has expired", () -> inbox(token));
        assertRefused(ProblemCode.UNKNOWN_CHALLENGE, "expired", () -> logins.answer(alice, challenge));
    }

    @Test
    void a_token_for_another_audience_opens_nothing_here() {
        String token = logins.login(alice, "payroll");
        assertRefused(ProblemCode.INVALID_TOKEN, "for the audience payroll", () -> inbox(token));
    }

    private static void commit(LedgerRecord... records) {
        for (LedgerRecord record : records) {
            var placement = Placement.newBuilder()
                    .setBlock(++position)
                    .setPosition(position)
                    .setTxId("tx" + position)
                    .setTime(Timestamps.of(consortium.now()));
            CommittedEvent event = CommittedEvent.newBuilder()
                    .setChannel("main")
                    .setOutcome(Outcome.newBuilder().setRecordId(Records.id(record)))
                    .setRecord(record)
                    .setPlacement(placement)
                    .build();
            service.inTransaction(() -> service.bean(LedgerProjection.class).apply(event));
        }
    }

    private static void ahead(LedgerRecord record) {
        service.inTransaction(() -> service.bean(OwnCaSubscription.class)
                .handle(RecordEvent.newBuilder().setRecord(record).build()));
    }

    private static User lookUp(TestUser user) {
        return service.call(
                UserServiceGrpc.getGetUserMethod(),
                GetUserRequest.newBuilder()
                        .setSerial(user.identity().ref().serial().toString())
                        .build());
    }

    private static List<String> inbox(String token) {
        return service
                .call(ExchangeServiceGrpc.getListExchangesMethod(), ListExchangesRequest.getDefaultInstance(), token)
                .getExchangesList()
                .stream()
                .map(Exchange::getId)
                .toList();
    }
}
