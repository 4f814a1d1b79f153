package io.pqtrust.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Catalogue;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnrollmentTest extends ScriptedTest {
    /** Too short for a second attempt. */
    private PqTrust impatient() {
        return services.client(settings().callTimeout(Duration.ofMillis(1)).anchorTimeout(Duration.ofMillis(1)));
    }

    @Test
    void the_wallet_holds_the_keys_that_were_certified() {
        Wallet wallet = client().enroll(
                        "alice", ALICE.withSignature(Catalogue.ML_DSA_44).withKem(Catalogue.ML_KEM_1024))
                .wallet();

        UnlockedWallet read = client().wallets().unlock("alice");
        assertThat(read.identityKey().algorithm()).isEqualTo(Catalogue.ML_DSA_44);
        assertThat(read.kemKey().algorithm()).isEqualTo(Catalogue.ML_KEM_1024);
        assertThat(read.wallet().kem()).isEqualTo(wallet.kem());
        assertThat(services.issued)
                .containsOnlyKeys(wallet.identity().serial(), wallet.kem().serial());
    }

    @ParameterizedTest
    @ValueSource(strings = {"IssueCertificate", "AnswerEnrollment", "GetCertificateStatus"})
    void after_a_lost_answer_a_second_run_finishes_without_a_third_certificate(String operation) {
        services.alter(operation, Message.class, answer -> {
            throw ScriptedServices.lost();
        });
        assertFails(
                () -> impatient().enroll("alice", ALICE),
                operation.equals("GetCertificateStatus") ? "not-anchored" : "unreachable",
                "broke");
        services.behave();

        Wallet wallet = client().enroll("alice", ALICE).wallet();

        assertThat(services.issued)
                .containsOnlyKeys(wallet.identity().serial(), wallet.kem().serial());
    }

    @ParameterizedTest
    @ValueSource(strings = {"IssueCertificate", "CreateEnrollment", "AnswerEnrollment"})
    void after_a_lost_request_a_second_run_finishes_though_the_challenge_has_lapsed(String operation) {
        services.refuse(operation, ScriptedServices::lost);
        assertFails(() -> impatient().enroll("alice", ALICE), "unreachable", "broke");
        assertFails(() -> client().session("alice"), "wallet-unfinished", "enroll again");
        services.behave();
        services.forgetChallenges();

        Wallet wallet = client().enroll("alice", ALICE).wallet();

        assertThat(services.issued)
                .containsOnlyKeys(wallet.identity().serial(), wallet.kem().serial());
    }

    @ParameterizedTest
    @ValueSource(strings = {"RenewCertificate", "AnswerEnrollment", "SurrenderCertificate"})
    void a_rekey_that_loses_an_answer_is_finished_by_the_next(String operation) {
        Wallet before = client().enroll("alice", ALICE).wallet();
        services.alter(operation, Message.class, answer -> {
            throw ScriptedServices.lost();
        });
        assertFails(() -> impatient().rekey("alice", RekeyOptions.defaults()), "unreachable", "broke");
        services.behave();

        Wallet after = client().rekey("alice", RekeyOptions.defaults()).wallet();

        assertThat(services.issued)
                .containsOnlyKeys(
                        before.identity().serial(),
                        before.kem().serial(),
                        after.identity().serial(),
                        after.kem().serial());
        assertThat(services.callsTo("SurrenderCertificate")).isNotEmpty();
        assertThat(client().wallets().unlock("alice").keyOf(before.kem()).publicKey())
                .isNotEqualTo(after.kem().certificate().publicKey());
    }

    @Test
    void a_rekey_keeps_a_wallet_encrypted_and_a_refused_one_leaves_it_usable() {
        PqTrust client = services.client(settings().walletPasswords(WalletPasswords.of("a password".toCharArray())));
        Wallet before = client.enroll("alice", ALICE).wallet();
        services.refuse(
                "RenewCertificate", () -> new RefusedException(ProblemCode.POLICY_VIOLATION, "forbids renewal"));

        assertFails(() -> client.rekey("alice", RekeyOptions.defaults()), "policy-violation", "forbids");

        assertThat(client.wallets().unlock("alice").wallet()).satisfies(after -> {
            assertThat(after.isEncrypted()).isTrue();
            assertThat(after.identity()).isEqualTo(before.identity());
        });
    }

    @Test
    void a_plain_refusal_leaves_no_wallet() {
        services.refuse("IssueCertificate", () -> new RefusedException(ProblemCode.UNKNOWN_PROFILE, "no such profile"));

        assertFails(() -> client().enroll("alice", ALICE), "unknown-profile", "no such profile");

        assertThat(client().wallets().contains("alice")).isFalse();
    }

    @Test
    void a_refusal_after_a_lost_attempt_keeps_the_keys_in_this_run_and_the_next() {
        var attempts = new AtomicInteger();
        services.refuse(
                "IssueCertificate",
                () -> attempts.getAndIncrement() == 0
                        ? ScriptedServices.lost()
                        : new RefusedException(ProblemCode.INVALID_TOKEN, "expired"));

        assertFails(() -> client().enroll("alice", ALICE), "invalid-token", "expired");
        assertThat(client().wallets().contains("alice")).isTrue();
        assertFails(() -> client().enroll("alice", ALICE), "invalid-token", "expired");
        assertThat(client().wallets().contains("alice")).isTrue();
    }

    @Test
    void an_unfinished_enrolment_is_not_taken_up_for_another_subject() {
        services.refuse("CreateEnrollment", ScriptedServices::lost);
        assertFails(() -> impatient().enroll("alice", ALICE), "unreachable", "broke");

        assertFails(() -> client().enroll("alice", EnrollmentOptions.of("CN=Eve")), "wallet-exists", "CN=Alice");
    }

    @Test
    void a_finished_wallet_is_never_replaced() throws IOException {
        Wallet wallet = client().enroll("alice", ALICE).wallet();
        byte[] before = Files.readAllBytes(wallet.path());
        services.calls.clear();

        assertFails(() -> client().enroll("alice", ALICE), "wallet-exists", "choose another name");

        assertThat(wallet.path()).hasBinaryContent(before);
        assertThat(services.calls).isEmpty();
    }

    @Test
    void two_enrolments_of_one_name_do_not_run_at_once() {
        services.alter("IssueCertificate", Certificate.class, answer -> {
            assertFails(() -> client().enroll("alice", ALICE), "wallet-busy", "is running");
            return answer;
        });

        client().enroll("alice", ALICE);

        assertThat(services.issued).hasSize(2);
    }

    @Test
    void a_certificate_for_another_key_is_refused() {
        Certificate other = services.show(services.consortium.user("Eve").identity());
        services.alter("IssueCertificate", Certificate.class, answer -> other);

        assertFails(() -> client().enroll("alice", ALICE), "untrusted", "another key");
    }

    @Test
    void a_rejection_gives_the_ledgers_reason() {
        services.anchor = REJECTED;

        assertFails(() -> client().enroll("alice", ALICE), "rejected", "the policy forbids it");
    }

    @Test
    void it_returns_only_once_the_directory_has_both_certificates() {
        var lookups = new AtomicInteger();
        services.alter("GetUser", User.class, user -> switch (lookups.incrementAndGet()) {
            case 1 -> throw new RefusedException(ProblemCode.UNKNOWN_CERTIFICATE, "not yet");
            case 2 -> user.toBuilder().clearKem().build();
            default -> user;
        });

        client().enroll("alice", ALICE);

        assertThat(lookups).hasValue(3);
    }

    @Test
    void what_can_be_checked_first_is_checked_before_any_request_or_file() {
        assertFails(
                () -> services.client(settings().token("")).enroll("alice", ALICE), "missing-token", "PQTRUST_TOKEN");
        assertFails(
                () -> services.client(settings().address(Service.KEX, "http://kex.invalid"))
                        .enroll("alice", ALICE),
                "invalid-settings",
                "clear text");
        assertFails(() -> ALICE.withSignature(Catalogue.ML_KEM_768), "unsupported-algorithm", "cannot sign");
        assertFails(() -> EnrollmentOptions.of("Alice"), "invalid-name", "CN=");

        assertThat(services.calls).isEmpty();
        assertThat(home).isEmptyDirectory();
    }
}
