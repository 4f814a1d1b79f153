package io.pqtrust.kex;

import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.DepositKeysRequest;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.kex.v1.GetPrekeyStockRequest;
import io.pqtrust.api.kex.v1.KeyServiceGrpc;
import io.pqtrust.api.kex.v1.ListExchangesRequest;
import io.pqtrust.api.kex.v1.LoginByPasswordRequest;
import io.pqtrust.api.kex.v1.PrekeyServiceGrpc;
import io.pqtrust.kit.TestService;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestPrekeys;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The service's clock jumps. The CAs and the ledger keep the real time, unless a test dates their records otherwise. */
class ClockJumpTest {
    private static final String PASSWORD = "a hosted password";
    private static final TestService SERVICE = new TestService(KexService.class).withJumpingClock();
    private static final TestConsortium CONSORTIUM = new TestConsortium();
    private static final TestLedger LEDGER = new TestLedger(SERVICE, CONSORTIUM);

    private TestUser alice;

    @BeforeAll
    static void start() {
        LEDGER.found();
    }

    @AfterAll
    static void stop() {
        SERVICE.close();
    }

    @BeforeEach
    void enrol() {
        beat(Instant.now());
        alice = LEDGER.anchored(CONSORTIUM.user("Alice"));
    }

    @Test
    void no_sweep_deletes_anything_while_the_clock_is_years_ahead() {
        LEDGER.deposit(deposit());
        loginByPassword(PASSWORD);
        List<Long> before = rows();

        during(Duration.ofDays(3000), SERVICE::runScheduledTasks);

        assertThat(rows()).isEqualTo(before).doesNotContain(0L);
        SERVICE.jdbc()
                .sql("UPDATE deposits SET expires_at = now() - interval '1 s'")
                .update();
        SERVICE.runScheduledTasks();
        assertThat(rows().getFirst()).isZero();
    }

    @Test
    void a_deposit_outlasts_its_certificate_if_that_has_been_renewed() {
        LEDGER.deposit(deposit());
        Certificate old = alice.identity().certificate();
        Registration renewal = CONSORTIUM
                .issuer()
                .issue(CertificateDraft.identity(
                        old.subject(), old.publicKey(), old.userId().orElseThrow(), old.notBefore(), old.notAfter()));
        LEDGER.commit(renewal.toRecord());
        SERVICE.jdbc()
                .sql("UPDATE deposits SET expires_at = now() - interval '1 s' WHERE identity = ?")
                .param(alice.identity().ref().toString())
                .update();

        SERVICE.runScheduledTasks();

        assertThat(loginByPassword(PASSWORD)).startsWith("pqu_");
        SERVICE.jdbc().sql("DELETE FROM deposits").update();
    }

    @Test
    void an_envelope_still_waits_for_its_fallback_prekey_while_every_clock_is_past_its_expiry() {
        TestPrekeys old = TestPrekeys.fallback(CONSORTIUM, alice);
        TestUser bob = LEDGER.anchored(CONSORTIUM.user("Bob"));
        LEDGER.commit(
                old.record(),
                old.envelope(bob, 0).toRecord(),
                TestPrekeys.fallback(CONSORTIUM, alice).record());

        during(SealedEnvelope.MAX_LIFETIME.plusDays(1), () -> {
            beat(SERVICE.clock().instant());
            var request = GetPrekeyStockRequest.newBuilder()
                    .addFallback(old.prekey(0).id().toString());
            assertThat(SERVICE.call(PrekeyServiceGrpc.getGetPrekeyStockMethod(), request.build(), LEDGER.login(alice))
                            .getFallbacks(0)
                            .getWaiting())
                    .isOne();
        });
    }

    @Test
    void after_every_clock_ran_ahead_the_next_heartbeat_counts_and_tokens_from_then_do_not() {
        List<String> tokens = new ArrayList<>();
        during(Duration.ofDays(1), () -> {
            beat(SERVICE.clock().instant());
            tokens.add(LEDGER.login(alice));
        });
        assertRefused(ProblemCode.STALE_STATUS, "from now", () -> LEDGER.login(alice));

        beat(Instant.now());

        readInbox(LEDGER.login(alice));
        assertRefused(ProblemCode.INVALID_TOKEN, "", () -> readInbox(tokens.getFirst()));
        // Otherwise yesterday's heartbeat would vouch for a view that is a day old.
        during(
                Duration.ofDays(1),
                () -> assertRefused(ProblemCode.STALE_STATUS, "from now", () -> LEDGER.login(alice)));
    }

    @Test
    void a_heartbeat_from_the_future_that_arrives_late_displaces_none() {
        beat(Instant.now().plus(Duration.ofDays(1)));

        assertThat(LEDGER.lookUp(alice).hasKem()).isTrue();
    }

    @Test
    void a_heartbeat_that_is_anchored_while_the_clock_is_behind_is_kept() {
        SERVICE.jdbc().sql("DELETE FROM heartbeats").update();

        during(Duration.ofDays(-1), () -> beat(Instant.now()));

        assertThat(LEDGER.lookUp(alice).hasKem()).isTrue();
    }

    @Test
    void a_lockout_that_began_while_the_clock_was_ahead_lasts_no_longer_than_any_other() {
        LEDGER.deposit(deposit());
        assertRefused(ProblemCode.CHALLENGE_FAILED, "wrong", () -> loginByPassword("not the password"));
        SERVICE.jdbc()
                .sql("UPDATE kit.guesses SET guesses = 6, until = until + interval '1 day'")
                .update();
        assertRefused(ProblemCode.TOO_MANY_GUESSES, "try again", () -> loginByPassword(PASSWORD));

        during(Duration.ofMinutes(16), () -> {
            beat(SERVICE.clock().instant());
            assertThat(loginByPassword(PASSWORD)).isNotEmpty();
        });
    }

    private static void during(Duration jump, Runnable events) {
        SERVICE.clock().advance(jump);
        try {
            events.run();
        } finally {
            SERVICE.clock().advance(jump.negated());
        }
    }

    private static void beat(Instant time) {
        LEDGER.commitAt(
                time, CONSORTIUM.root().heartbeat(time), CONSORTIUM.issuer().heartbeat(time));
    }

    private static void readInbox(String token) {
        SERVICE.call(ExchangeServiceGrpc.getListExchangesMethod(), ListExchangesRequest.getDefaultInstance(), token);
    }

    private static List<Long> rows() {
        return Stream.of("deposits", "hosted_prekeys", "user_tokens")
                .map(table -> SERVICE.jdbc()
                        .sql("SELECT count(*) FROM " + table)
                        .query(Long.class)
                        .single())
                .toList();
    }

    private DepositKeysRequest deposit() {
        return DepositKeysRequest.newBuilder()
                .setSerial(alice.identity().ref().serial().toString())
                .setIdentityKey(
                        ByteString.copyFrom(alice.identityKey().encoded().reveal()))
                .setKemKey(ByteString.copyFrom(alice.kemKey().encoded().reveal()))
                .setPassword(PASSWORD)
                .build();
    }

    private String loginByPassword(String password) {
        return SERVICE.call(
                        KeyServiceGrpc.getLoginByPasswordMethod(),
                        LoginByPasswordRequest.newBuilder()
                                .setSerial(alice.identity().ref().serial().toString())
                                .setPassword(password)
                                .build())
                .getToken();
    }
}
