package io.pqtrust.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.PrekeyStock;
import io.pqtrust.client.internal.wallet.WalletLock;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The scripted CA's certificates last 30 days. */
class AutomaticRenewalTest extends ScriptedTest {
    private PqTrustBuilder onDay(int day) {
        return settings().clock(Clock.offset(Clock.systemUTC(), Duration.ofDays(day)));
    }

    private Session sessionOnDay(int day) {
        return services.client(onDay(day)).session("alice");
    }

    private Serial enrolled() {
        return client().enroll("alice", ALICE).wallet().identity().serial();
    }

    private Serial stored() {
        return client().wallets().read("alice").identity().serial();
    }

    @Test
    void a_session_renews_in_the_last_third_and_neither_earlier_nor_after_expiry() {
        Serial first = enrolled();
        sessionOnDay(19).login();
        sessionOnDay(31).renewIfDue();
        assertThat(services.callsTo("RenewCertificate")).isEmpty();

        Session session = sessionOnDay(21);
        session.login();

        assertThat(session.wallet().identity().serial()).isNotEqualTo(first).isEqualTo(stored());
    }

    @Test
    void an_encrypted_wallet_stays_so_and_its_password_is_asked_for_once() {
        char[] password = "correct horse".toCharArray();
        services.client(settings().walletPasswords(WalletPasswords.of(password)))
                .enroll("alice", ALICE);
        Serial first = stored();
        var asked = new AtomicInteger();
        PqTrust later = services.client(onDay(25).walletPasswords(wallet -> {
            asked.incrementAndGet();
            return Optional.of(password.clone());
        }));

        later.session("alice").login();

        assertThat(asked).hasValue(1);
        assertThat(stored()).isNotEqualTo(first);
        assertThat(later.wallets().unlock("alice").wallet().isEncrypted()).isTrue();
    }

    @Test
    void a_refusal_fails_no_call_and_is_not_provoked_again_at_once() {
        Serial first = enrolled();
        services.refuse(
                "RenewCertificate", () -> new RefusedException(ProblemCode.POLICY_VIOLATION, "forbids renewal"));
        Session session = sessionOnDay(25);

        session.login();
        session.login();

        assertThat(services.callsTo("RenewCertificate")).hasSize(1);
        assertThat(stored()).isEqualTo(first);
        assertFails(sessionOnDay(25)::renewIfDue, "policy-violation", "forbids renewal");
    }

    @Test
    void the_earlier_certificates_stay_in_use_until_the_new_ones_are_anchored() {
        Serial first = enrolled();
        services.anchor = PENDING;
        Session during =
                services.client(onDay(25).anchorTimeout(Duration.ofMillis(100))).session("alice");

        during.login();

        Serial second = stored();
        assertThat(second).isNotEqualTo(first);
        assertThat(during.wallet().identity().serial()).isEqualTo(first);
        Session next = sessionOnDay(25);
        assertThat(next.wallet().identity().serial()).isEqualTo(first);
        services.behave();
        next.login();
        assertThat(next.wallet().identity().serial()).isEqualTo(second);
        assertThat(services.callsTo("RenewCertificate")).hasSize(1);
    }

    @Test
    void a_session_goes_on_while_another_holds_the_wallet_and_then_takes_up_its_result() {
        Serial first = enrolled();
        Session waiting = sessionOnDay(25);

        WalletLock.withLock(waiting.wallet().file(), waiting::login);
        assertThat(waiting.wallet().identity().serial()).isEqualTo(first);

        client().rekey("alice", RekeyOptions.defaults());
        waiting.login();
        assertThat(waiting.wallet().identity().serial()).isEqualTo(stored());
        assertThat(services.callsTo("RenewCertificate")).hasSize(1);
    }

    @Test
    void a_shorter_validity_is_reported_even_by_the_use_that_finishes_an_interrupted_renewal() {
        enrolled();
        assertThat(client().renew("alice").identity().getWarningsList()).isEmpty();
        services.validity = Duration.ofDays(29);
        assertThat(client().renew("alice").identity().getWarningsList())
                .singleElement()
                .asString()
                .contains("less time");

        services.validity = Duration.ofDays(28);
        services.anchor = PENDING;
        services.client(onDay(25).anchorTimeout(Duration.ofMillis(100)))
                .session("alice")
                .login();
        services.behave();
        assertThat(sessionOnDay(25).renewIfDue()).singleElement().asString().contains("less time");
    }

    @Test
    void a_wallet_whose_keys_are_hosted_renews_too_and_can_be_sent_to() {
        Serial first = enrolled();
        services.alter(
                "GetPrekeyStock",
                PrekeyStock.class,
                stock -> stored().equals(first)
                        ? stock.toBuilder().setHosted(true).setShare(0).build()
                        : stock);

        Session session = sessionOnDay(25);
        session.renewIfDue();

        assertThat(stored()).isNotEqualTo(first);
        assertThat(services.unspent.get(session.wallet().kem().serial())).hasSize(8);
    }

    @Test
    @Timeout(60)
    void a_session_that_makes_no_call_renews_all_the_same() throws InterruptedException {
        Serial first = enrolled();

        Session idle = sessionOnDay(25);
        while (idle.wallet().identity().serial().equals(first)) {
            Thread.sleep(100);
        }

        assertThat(idle.wallet().identity().serial()).isEqualTo(stored());
    }
}
