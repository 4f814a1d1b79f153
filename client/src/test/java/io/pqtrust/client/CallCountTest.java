package io.pqtrust.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.Delivery;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.PrekeyOffer;
import io.pqtrust.api.kex.v1.PrekeyStock;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.api.kex.v1.UserCertificate;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.pki.TestPrekeys;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How many calls an exchange takes, and that what the SDK remembers to save them is judged again at each use. */
class CallCountTest extends ScriptedTest {
    private volatile Duration ahead = Duration.ZERO;
    private PqTrust client;
    private Session alice;
    private Session bob;
    private Serial bobs;

    @BeforeEach
    void enrol() throws IOException {
        InstantSource clock = () -> Instant.now().plus(ahead);
        client = services.client(settings()
                .trust(Files.writeString(home.resolve("trust.pem"), services.consortium.trustListFile()))
                .clock(clock.withZone(ZoneOffset.UTC)));
        alice = client.session(client.enroll("alice", ALICE).wallet().name());
        bob = client.session(
                client.enroll("bob", EnrollmentOptions.of("CN=Bob")).wallet().name());
        bobs = bob.wallet().identity().serial();
        alice.login();
        bob.login();
        services.calls.clear();
    }

    @Test
    void after_the_first_exchange_a_send_a_receive_and_an_acknowledgement_are_one_call_each() {
        bob.topUpPrekeys(32);
        services.calls.clear();
        List<Delivery> deliveries = new ArrayList<>();
        services.alter("ReceiveExchange", Delivery.class, delivery -> deliveries.add(delivery) ? delivery : null);

        exchange();
        assertThat(calls())
                .containsExactly("GetUser", "CreateExchange", "ReceiveExchange", "GetPrekeyStock", "ConfirmExchange");
        exchange();
        assertThat(calls()).containsExactly("CreateExchange", "ReceiveExchange", "ConfirmExchange");
        assertThat(deliveries)
                .extracting(delivery -> delivery.getEvidence().getCertificatesCount() > 0)
                .containsExactly(true, false);
    }

    @Test
    void a_send_stays_one_call_with_a_device_on_its_fallback_prekey_and_one_that_has_none() {
        bob.topUpPrekeys(32);
        var issuer = services.consortium.issuer();
        var first = new TestUser(issuer, services.issued.get(bobs), null, services.kemOf.get(bobs), null);
        TestUser phone = issuer.device(first);
        TestUser bare = issuer.device(first);
        TestPrekeys fallback = TestPrekeys.fallback(services.consortium, phone);
        PrekeyOffer offer = PrekeyOffer.newBuilder()
                .setId(fallback.prekey(0).id().bytes())
                .setBatch(fallback.record().getPrekeys())
                .build();
        services.alter(
                "GetUser",
                User.class,
                user -> user.toBuilder()
                        .addOtherDevices(answerFor(phone).addPrekeys(offer))
                        .addOtherDevices(answerFor(bare))
                        .build());
        alice.send(bobs);
        services.calls.clear();

        SharedKey sent = alice.send(bobs);

        assertThat(calls()).containsExactly("CreateExchange");
        assertThat(sent.envelope().content().getEntriesList())
                .map(EnvelopeEntry::getFallback)
                .containsExactly(false, true);
        assertThat(sent.unreachedDevices())
                .map(VerifiedUser::ref)
                .containsExactly(bare.identity().ref());
    }

    private User.Builder answerFor(TestUser device) {
        Serial serial = device.identity().ref().serial();
        services.show(device.identity());
        services.kemOf.put(serial, device.kem());
        return services.user(serial).toBuilder()
                .setIdentity(UserCertificate.newBuilder().setSerial(serial.toString()))
                .setEvidenceHash("of " + serial);
    }

    @Test
    void a_login_is_two_calls() {
        alice.login("payroll");

        assertThat(calls()).containsExactly("CreateLogin", "AnswerLogin");
    }

    @Test
    void remembered_evidence_ages_at_both_ends() {
        exchange();
        SharedKey sent = alice.send(bobs);
        services.calls.clear();

        ahead = Duration.ofMinutes(6);

        assertFails(() -> alice.send(bobs), "stale-status", "may be missing");
        assertFails(() -> bob.receive(sent.id()), "stale-status", "may be missing");
        assertThat(calls()).containsExactly("GetUser", "ReceiveExchange");
    }

    @Test
    void a_refusal_sends_the_sender_back_to_a_lookup_which_shows_the_revocation() {
        exchange();
        services.calls.clear();
        services.consortium.issuer().revoke(services.issued.get(bobs));
        services.refuse("CreateExchange", () -> new RefusedException(ProblemCode.RECIPIENT_CHANGED, "changed"));

        assertFails(() -> alice.send(bobs), "untrusted", "not revoked");
        assertFails(() -> alice.send(bobs), "untrusted", "not revoked");

        assertThat(calls()).containsExactly("CreateExchange", "GetUser", "GetUser");
    }

    @Test
    void a_recipient_who_is_named_by_an_earlier_identity_is_looked_up_each_time() {
        Serial renewed = client.renew("bob").wallet().identity().serial();
        services.alter(
                "GetUser",
                User.class,
                user -> user.getKem()
                                .getSerial()
                                .equals(services.kemOf.get(bobs).ref().serial().toString())
                        ? user.toBuilder().setRenewedAs(renewed.toString()).build()
                        : user);
        alice.send(bobs);
        services.calls.clear();

        assertThat(alice.send(bobs).peer().serial()).isEqualTo(renewed);

        assertThat(calls()).containsExactly("GetUser", "GetUser", "CreateExchange");
    }

    @Test
    void a_remembered_prekey_that_was_withdrawn_is_replaced() {
        exchange();
        bob.topUpPrekeys(0);
        bob.topUpPrekeys(8);
        services.calls.clear();

        SharedKey sent = alice.send(bobs);

        assertThat(calls()).containsExactly("CreateExchange", "GetUser", "CreateExchange");
        assertThat(bob.receive(sent.id()).key()).isEqualTo(sent.key());
    }

    @Test
    void a_send_outlasts_a_service_that_goes_away_while_it_holds_the_call() {
        var failures = new AtomicInteger(Connection.ATTEMPTS);
        services.alter("CreateExchange", Exchange.class, exchange -> {
            if (failures.getAndDecrement() > 0) {
                throw new UnreachableException("the connection broke", new IOException()).inDoubt(true);
            }
            return exchange;
        });

        SharedKey sent = alice.send(bobs);

        assertThat(services.callsTo("CreateExchange"))
                .hasSize(Connection.ATTEMPTS + 1)
                .containsOnly(services.callsTo("CreateExchange").get(0));
        assertThat(bob.receive(sent.id()).key()).isEqualTo(sent.key());
    }

    @Test
    void one_senders_envelopes_are_in_flight_together_with_a_prekey_each() throws Exception {
        int senders = 6;
        var allInFlight = new CyclicBarrier(senders);
        services.alter("CreateExchange", Exchange.class, exchange -> {
            try {
                allInFlight.await(1, TimeUnit.MINUTES);
                return exchange;
            } catch (InterruptedException | BrokenBarrierException | TimeoutException e) {
                throw new AssertionError(e);
            }
        });
        ExecutorService threads = Executors.newFixedThreadPool(senders);
        try {
            Callable<SharedKey> send = () -> alice.send(bobs);
            for (Future<SharedKey> sent : threads.invokeAll(Collections.nCopies(senders, send))) {
                assertThat(bob.receive(sent.get().id()).key())
                        .isEqualTo(sent.get().key());
            }
        } finally {
            threads.shutdownNow();
        }

        assertThat(services.callsTo("CreateExchange")).hasSize(senders);
    }

    @Test
    void a_busy_session_raises_its_stock_in_the_background_and_closing_waits_for_that() {
        for (int received = 0; received < 7; received++) {
            exchange();
        }
        List<Thread> publishers = new CopyOnWriteArrayList<>();
        services.alter(
                "PublishPrekeys", PrekeyStock.class, stock -> publishers.add(Thread.currentThread()) ? stock : null);

        exchange();
        client.close();

        assertThat(publishers).hasSize(1).doesNotContain(Thread.currentThread());
        assertThat(services.unspent.get(bob.wallet().kem().serial())).hasSize(32);
    }

    private void exchange() {
        SharedKey sent = alice.send(bobs);
        SharedKey received = bob.receive(sent.id());
        bob.acknowledge(received);
        assertThat(received.key()).isEqualTo(sent.key());
        assertThat(received.isForwardSecret()).isTrue();
    }

    /** Those since the last look. */
    private List<String> calls() {
        List<String> names =
                services.calls.stream().map(ScriptedServices.Call::operation).toList();
        services.calls.clear();
        return names;
    }
}
