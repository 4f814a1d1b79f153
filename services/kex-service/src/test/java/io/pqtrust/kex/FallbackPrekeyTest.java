package io.pqtrust.kex;

import static io.pqtrust.api.ProblemCode.INVALID_REQUEST;
import static io.pqtrust.api.ProblemCode.NO_PREKEY;
import static io.pqtrust.api.ProblemCode.PREKEY_DELETED;
import static io.pqtrust.api.ProblemCode.PREKEY_SPENT;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.kex.v1.DecapsulateRequest;
import io.pqtrust.api.kex.v1.DepositKeysRequest;
import io.pqtrust.api.kex.v1.EncapsulateRequest;
import io.pqtrust.api.kex.v1.FallbackPrekey;
import io.pqtrust.api.kex.v1.GetPrekeyStockRequest;
import io.pqtrust.api.kex.v1.HostedKey;
import io.pqtrust.api.kex.v1.KeyServiceGrpc;
import io.pqtrust.api.kex.v1.LoginByPasswordRequest;
import io.pqtrust.api.kex.v1.PrekeyOffer;
import io.pqtrust.api.kex.v1.PrekeyServiceGrpc;
import io.pqtrust.api.kex.v1.PrekeyStock;
import io.pqtrust.api.record.v1.PrekeyKind;
import io.pqtrust.crypto.Secret;
import io.pqtrust.kit.TestService;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestPrekeys;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.envelope.EnvelopeDraft;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.envelope.SignedPrekeys;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** When a fallback prekey is offered and when it may be deleted, for wallets and for hosted users. */
class FallbackPrekeyTest {
    private static final TestService SERVICE = new TestService(KexService.class);
    private static final TestConsortium CONSORTIUM = new TestConsortium(SERVICE.clock());
    private static final TestLedger LEDGER = new TestLedger(SERVICE, CONSORTIUM);
    private static final String PASSWORD = "a hosted password";

    private TestUser alice;
    private TestUser bob;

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
        LEDGER.pass(Duration.ZERO);
        alice = LEDGER.anchored(CONSORTIUM.user("Alice"));
        bob = LEDGER.anchored(CONSORTIUM.user("Bob"));
    }

    @Test
    void it_is_offered_once_the_senders_share_is_spent_and_to_the_certificates_last_day() {
        var oneTime = new TestPrekeys(CONSORTIUM, bob, 2, 1);
        TestPrekeys fallback = TestPrekeys.fallback(CONSORTIUM, bob);
        LEDGER.commit(oneTime.record(), fallback.record());
        assertThat(SignedPrekeys.of(LEDGER.offer(alice, bob).getBatch()).fallback())
                .isEmpty();

        LEDGER.commit(oneTime.envelope(alice, 0).toRecord());
        assertThat(LEDGER.offer(alice, bob).getId())
                .isEqualTo(fallback.prekey(0).id().bytes());

        LEDGER.pass(Duration.ofDays(365).minusHours(1));
        assertThat(LEDGER.offer(alice, bob).getId())
                .isEqualTo(fallback.prekey(0).id().bytes());
        LEDGER.commit(fallback.envelope(alice, 0).toRecord());
        assertThat(report(bob, fallback).getWaiting()).isOne();
    }

    @Test
    void one_that_came_with_one_time_prekeys_is_offered_after_them_and_outlasts_them() {
        TestPrekeys both = new TestPrekeys(CONSORTIUM, bob, 2, 1).withFallback();
        var fallback = both.prekey(2).id();
        LEDGER.commit(both.record());
        assertThat(LEDGER.offer(alice, bob).getId()).isNotEqualTo(fallback.bytes());
        assertThat(stock(bob, fallback.toString()).getAvailableList())
                .containsExactlyInAnyOrder(
                        both.prekey(0).id().bytes(), both.prekey(1).id().bytes());

        LEDGER.commit(both.envelope(alice, 0).toRecord());
        assertThat(LEDGER.offer(alice, bob).getId()).isEqualTo(fallback.bytes());

        LEDGER.pass(Duration.ofDays(365).minusHours(1));
        LEDGER.commit(both.envelope(alice, 2).toRecord());
        assertThat(stock(bob, fallback.toString()).getAvailableList()).isEmpty();
        assertThat(stock(bob, fallback.toString()).getFallback().getWaiting()).isOne();
    }

    @Test
    void it_is_finished_with_only_when_replaced_and_all_sent_to_it_is_acknowledged_or_expired() {
        TestPrekeys old = TestPrekeys.fallback(CONSORTIUM, bob);
        LEDGER.commit(old.record());
        assertThat(report(bob, old).getUsed()).isFalse();
        SealedEnvelope read = old.envelope(alice, 0);
        LEDGER.commit(read.toRecord(), old.envelope(alice, 0).toRecord());
        assertReport(old, false, 2);

        LEDGER.commit(TestPrekeys.fallback(CONSORTIUM, bob).record());
        assertReport(old, true, 2);
        assertRefused(PREKEY_SPENT, "replaced", () -> LEDGER.send(alice, old.envelope(alice, 0)));
        LEDGER.commit(KeyConfirmation.sign(
                        CONSORTIUM.id(),
                        read.id(),
                        Secret.random(),
                        bob.identity(),
                        bob.identityKey(),
                        CONSORTIUM.now())
                .toRecord());
        assertReport(old, true, 1);
        LEDGER.pass(SealedEnvelope.MAX_LIFETIME);
        assertReport(old, true, 0);
    }

    @Test
    void only_its_own_user_is_told_of_it_and_revoking_its_certificate_retires_it() {
        TestPrekeys fallback = TestPrekeys.fallback(CONSORTIUM, bob);
        TestUser renewed = LEDGER.anchored(CONSORTIUM.issuer().again(bob));
        LEDGER.commit(fallback.record(), CONSORTIUM.issuer().hold(bob.kem()));
        assertThat(report(renewed, fallback).getRetired()).isFalse();

        LEDGER.commit(CONSORTIUM.issuer().revoke(bob.kem()), CONSORTIUM.issuer().heartbeat());

        assertThat(report(renewed, fallback).getRetired()).isTrue();
        assertThat(stock(alice, fallback.prekey(0).id().toString()).getFallbacksList())
                .isEmpty();
        assertRefused(INVALID_REQUEST, "64 hex digits", () -> stock(renewed, "nonsense"));
    }

    @Test
    void a_hosted_users_is_replaced_and_deleted_a_day_after_the_last_envelope_is_read() {
        deposit(bob, PASSWORD);
        SealedEnvelope first = sendToBob();
        SealedEnvelope second = sendToBob();
        ByteString used = LEDGER.offer(alice, bob).getId();

        HostedKey opened = decapsulate(first, PASSWORD);
        assertThat(opened.getForwardSecret()).isTrue();
        assertThat(opened.getPrekeyKind()).isEqualTo(PrekeyKind.PREKEY_KIND_FALLBACK);
        assertThat(LEDGER.offer(alice, bob).getId()).isNotEqualTo(used);
        LEDGER.pass(Duration.ofDays(2));
        HostedKey last = decapsulate(second, PASSWORD);
        LEDGER.pass(Duration.ofHours(23));
        assertThat(decapsulate(second, PASSWORD).getKey())
                .as("for an answer that was lost")
                .isEqualTo(last.getKey());

        LEDGER.pass(Duration.ofHours(25));
        String token = login(bob, PASSWORD);
        assertRefused(PREKEY_DELETED, "deleted", () -> decapsulateWith(first, token));
        assertThat(stock(bob, new PrekeyId(used).toString()).getFallbacks(0).getWrappedKey())
                .isEmpty();
    }

    @Test
    void a_new_password_loses_no_envelope_that_was_waiting() {
        deposit(bob, PASSWORD);
        SealedEnvelope waiting = sendToBob();

        deposit(bob, "another password");

        assertThat(waiting.commitsTo(Secret.of(
                        decapsulate(waiting, "another password").getKey().toByteArray())))
                .isTrue();
    }

    @Test
    void a_hosted_sender_is_refused_for_a_user_without_prekeys_unless_it_opts_out() {
        deposit(alice, PASSWORD);
        String token = login(alice, PASSWORD);
        var request = EncapsulateRequest.newBuilder().addTo(serial(bob));
        Supplier<HostedKey> encapsulate =
                () -> SERVICE.call(KeyServiceGrpc.getEncapsulateMethod(), request.build(), token);

        assertRefused(NO_PREKEY, "allowNoForwardSecrecy", encapsulate::get);
        request.setAllowNoForwardSecrecy(true);
        assertThat(LEDGER.anchoring(encapsulate).getPrekeyKind()).isEqualTo(PrekeyKind.PREKEY_KIND_NONE);
        request.setRequireForwardSecrecy(true);
        assertRefused(INVALID_REQUEST, "either", encapsulate::get);
    }

    private void assertReport(TestPrekeys fallback, boolean retired, int waiting) {
        assertThat(report(bob, fallback))
                .extracting(FallbackPrekey::getUsed, FallbackPrekey::getRetired, FallbackPrekey::getWaiting)
                .containsExactly(true, retired, waiting);
    }

    private static FallbackPrekey report(TestUser user, TestPrekeys fallback) {
        return stock(user, fallback.prekey(0).id().toString()).getFallbacks(0);
    }

    private static PrekeyStock stock(TestUser user, String fallback) {
        return SERVICE.call(
                PrekeyServiceGrpc.getGetPrekeyStockMethod(),
                GetPrekeyStockRequest.newBuilder().addFallback(fallback).build(),
                LEDGER.login(user));
    }

    private SealedEnvelope sendToBob() {
        PrekeyOffer offer = LEDGER.offer(alice, bob);
        SealedEnvelope envelope = new EnvelopeDraft(
                        CONSORTIUM.id(),
                        alice.identity(),
                        Secret.random(),
                        "",
                        CONSORTIUM.now(),
                        SealedEnvelope.MAX_LIFETIME)
                .add(bob.kem(), Optional.of(SignedPrekeys.of(offer.getBatch()).prekey(new PrekeyId(offer.getId()))))
                .sign(alice.identityKey());
        LEDGER.commit(envelope.toRecord());
        return envelope;
    }

    private static void deposit(TestUser user, String password) {
        LEDGER.deposit(DepositKeysRequest.newBuilder()
                .setSerial(serial(user))
                .setIdentityKey(ByteString.copyFrom(user.identityKey().encoded().reveal()))
                .setKemKey(ByteString.copyFrom(user.kemKey().encoded().reveal()))
                .setPassword(password)
                .build());
    }

    private static String login(TestUser user, String password) {
        return SERVICE.call(
                        KeyServiceGrpc.getLoginByPasswordMethod(),
                        LoginByPasswordRequest.newBuilder()
                                .setSerial(serial(user))
                                .setPassword(password)
                                .build())
                .getToken();
    }

    private HostedKey decapsulate(SealedEnvelope envelope, String password) {
        return LEDGER.anchoring(() -> decapsulateWith(envelope, login(bob, password)));
    }

    private static HostedKey decapsulateWith(SealedEnvelope envelope, String token) {
        return SERVICE.call(
                KeyServiceGrpc.getDecapsulateMethod(),
                DecapsulateRequest.newBuilder().setId(envelope.id().toString()).build(),
                token);
    }

    private static String serial(TestUser user) {
        return user.identity().ref().serial().toString();
    }
}
