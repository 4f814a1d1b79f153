package io.pqtrust.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.Delivery;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.Login;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.api.kex.v1.UserToken;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SessionTest extends ScriptedTest {
    private Path trust;
    private Serial alice;
    private Serial bob;

    @Override
    public PqTrustBuilder settings() {
        return super.settings().trust(trust);
    }

    @BeforeEach
    void enrol() throws IOException {
        trust = Files.writeString(
                home.resolve("trust.pem"),
                services.consortium.root().certificate().pem());
        alice = client().enroll("alice", ALICE).wallet().identity().serial();
        bob = client().enroll("bob", EnrollmentOptions.of("CN=Bob"))
                .wallet()
                .identity()
                .serial();
        services.calls.clear();
    }

    private SharedKey send() {
        return client().session("alice").send(bob, "file 7");
    }

    private void assertNothingIsSent(PqTrust client, String code, String words) {
        assertFails(() -> client.session("alice").send(bob), code, words);
        assertThat(services.callsTo("CreateExchange")).isEmpty();
    }

    @Test
    void both_ends_get_the_same_key_and_learn_who_the_other_is() {
        SharedKey sent = send();
        SharedKey received = client().session("bob").receive(sent.id());

        assertThat(received.key()).isEqualTo(sent.key());
        assertThat(received.fingerprint()).isEqualTo(sent.fingerprint()).isNotEqualTo(send().fingerprint());
        assertThat(received.context()).isEqualTo("file 7");
        assertThat(received.peer().serial()).isEqualTo(alice);
        assertThat(sent.peer().subject()).hasToString("CN=Bob");
        assertThat(services.calls).noneMatch(call -> call.headers().containsValue("Bearer operator"));
    }

    @Test
    void a_trust_list_serves_as_well_as_a_root() throws IOException {
        Files.writeString(trust, services.consortium.trustListFile());

        assertThat(send().peer().consortium()).isEqualTo(services.consortium.id());
    }

    @Test
    void nothing_is_sent_without_usable_trust() throws IOException {
        assertNothingIsSent(services.client(super.settings()), "invalid-settings", "PQTRUST_TRUST");
        Files.writeString(trust, "?");
        assertNothingIsSent(client(), "invalid-settings", "not a trust list");
        Files.writeString(trust, new TestConsortium().root().certificate().pem());
        assertNothingIsSent(client(), "untrusted", "is not trusted");
    }

    @Test
    void a_huge_file_named_as_the_trust_is_refused_and_not_read_whole() throws IOException {
        try (var sparse = new RandomAccessFile(trust.toFile(), "rw")) {
            sparse.setLength(3L << 30);
        }

        assertNothingIsSent(client(), "invalid-settings", "larger than 16 MiB");
    }

    @Test
    void another_user_cannot_stand_in_for_the_one_asked_for() {
        services.alter("GetUser", User.class, user -> services.user(alice));

        assertNothingIsSent(client(), "untrusted", bob.toString());
    }

    @Test
    void another_users_kem_certificate_is_refused() {
        User other = services.user(alice);
        services.alter("GetUser", User.class, user -> {
            Evidence both = user.getEvidence().toBuilder()
                    .mergeFrom(other.getEvidence())
                    .build();
            return user.toBuilder().setKem(other.getKem()).setEvidence(both).build();
        });

        assertNothingIsSent(client(), "untrusted", "does not belong to");
    }

    @Test
    void a_service_cannot_hide_a_revocation() {
        services.consortium.issuer().revoke(services.issued.get(bob));

        assertNothingIsSent(client(), "untrusted", "not revoked");
    }

    @Test
    void old_status_is_refused() {
        Clock later = Clock.offset(Clock.systemUTC(), Duration.ofMinutes(10));

        assertNothingIsSent(services.client(settings().clock(later)), "stale-status", "may be missing");
    }

    @Test
    void the_key_is_withheld_until_the_envelope_is_anchored() {
        services.anchor = PENDING;
        Session session =
                services.client(settings().anchorTimeout(Duration.ofMillis(50))).session("alice");

        assertThatExceptionOfType(NotAnchoredException.class)
                .isThrownBy(() -> session.send(bob))
                .satisfies(failure -> assertThat(services.exchange(failure.id()).hasEnvelope())
                        .isTrue());
        services.anchor = REJECTED;
        assertFails(() -> session.send(bob), "rejected", "the policy forbids it");
    }

    @Test
    void an_earlier_envelope_cannot_stand_in_for_the_one_asked_for() {
        SharedKey earlier = send();
        SharedKey wanted = send();
        services.alter(
                "ReceiveExchange",
                Delivery.class,
                delivery -> delivery.toBuilder()
                        .setExchange(services.exchange(earlier.id().toString()))
                        .build());

        assertFails(() -> client().session("bob").receive(wanted.id()), "untrusted", "in place of");
    }

    @Test
    void the_key_is_withheld_if_another_envelope_was_anchored_under_its_id() {
        SharedKey other = send();
        services.alter(
                "CreateExchange",
                Exchange.class,
                exchange -> exchange.toBuilder().setAnchor(PENDING).build());
        services.alter(
                "GetExchange",
                Exchange.class,
                exchange -> exchange.toBuilder()
                        .setEnvelope(services.exchange(other.id().toString()).getEnvelope())
                        .build());

        assertFails(this::send, "already-exists", "another envelope took the id");
    }

    @Test
    void a_known_certificate_is_not_replaced_by_another_with_its_serial() {
        Certificate genuine = client().wallets().read("bob").identity().certificate();
        byte[] der = genuine.der();
        der[der.length - 100] ^= 1;

        assertFails(
                () -> client().session("alice").send(Certificate.decode(der), ""), "untrusted", "another certificate");
        assertThat(services.callsTo("CreateExchange")).isEmpty();
        assertThat(client().session("alice").send(genuine, "").peer().identity())
                .isEqualTo(genuine);
    }

    @Test
    void a_sender_cannot_open_its_own_envelope() {
        assertFails(() -> client().session("alice").receive(send().id()), "not-a-party", "not addressed to alice");
    }

    @Test
    void a_challenge_for_another_audience_is_not_signed() {
        services.alter(
                "CreateLogin",
                Login.class,
                login -> login.toBuilder().setAudience("payments").build());

        assertFails(() -> client().session("alice").login(), "untrusted", "payments");

        assertThat(services.callsTo("AnswerLogin")).isEmpty();
    }

    @Test
    void a_login_whose_token_is_lost_starts_again_and_is_never_taken_for_a_refusal() {
        Session session = client().session("alice");
        var toLose = new AtomicInteger(3);
        services.alter("AnswerLogin", UserToken.class, token -> {
            if (toLose.getAndDecrement() > 0) {
                throw new RefusedException(ProblemCode.UNKNOWN_CHALLENGE, "answered");
            }
            return token;
        });

        assertThat(session.login().value()).isNotEmpty();
        assertThat(services.callsTo("CreateLogin")).hasSize(4);

        toLose.set(4);
        assertFails(session::login, "unreachable", "4 logins in a row");
    }

    @Test
    void a_token_is_kept_until_the_service_refuses_it() {
        Session session = client().session("alice");
        session.directory().find(bob);
        session.directory().find(bob);
        assertThat(services.callsTo("AnswerLogin")).hasSize(1);

        var refused = new AtomicBoolean();
        services.alter("GetUser", User.class, user -> {
            if (!refused.getAndSet(true)) {
                throw new RefusedException(ProblemCode.INVALID_TOKEN, "expired");
            }
            return user;
        });

        assertThat(session.directory().find(bob).serial()).isEqualTo(bob);
        assertThat(services.callsTo("AnswerLogin")).hasSize(2);
    }

    @Test
    void another_applications_token_is_not_sent_to_kex_service() {
        Session session = client().session("alice");
        LoginToken token = session.login("payments");

        session.directory().find(bob);

        assertThat(services.calls).noneMatch(call -> call.headers().containsValue("Bearer " + token.value()));
        assertThat(token.toString()).doesNotContain(token.value());
    }
}
