package io.pqtrust.ca;

import static io.pqtrust.ca.TestCa.SERVICE;
import static io.pqtrust.ca.TestCa.anyone;
import static io.pqtrust.ca.TestCa.chainOf;
import static io.pqtrust.ca.TestCa.renew;
import static io.pqtrust.ca.TestCa.replicas;
import static io.pqtrust.ca.TestCa.subject;
import static io.pqtrust.pki.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.CreateCustodyRequest;
import io.pqtrust.api.ca.v1.Custody;
import io.pqtrust.api.ca.v1.CustodyServiceGrpc;
import io.pqtrust.api.ca.v1.EndCustodyRequest;
import io.pqtrust.api.ca.v1.RecoverCustodyRequest;
import io.pqtrust.ca.TestCa.Held;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.kit.TestService;
import io.pqtrust.pki.file.PkiFile;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class CustodyTest {
    private static final String PASSWORD = "correct horse é";

    @Test
    void the_keys_come_back_under_the_password_with_their_newest_certificates() {
        String code = CodesTest.code(
                        CreateCodeRequest.newBuilder().setSubject(subject()).setProfile("delegated"))
                .getCode();
        Custody made = anyone(
                CustodyServiceGrpc.getCreateCustodyMethod(),
                CreateCustodyRequest.newBuilder()
                        .setCode(code)
                        .setPassword(PASSWORD)
                        .build());
        PrivateKey identity = PkiFile.of(
                        made.getIdentityKey().getBytes(UTF_8), () -> Optional.of(PASSWORD.toCharArray()))
                .privateKey();
        assertThat(made.getKemKey()).startsWith("-----BEGIN ENCRYPTED PRIVATE KEY");
        assertThat(chainOf(made.getKem()).get(1).publicKey()).isEqualTo(identity.publicKey());
        Held renewed = renew(new Held(made.getIdentity(), identity), identity);

        Custody recovered = recover(SERVICE, made.getKem().getSerial(), PASSWORD);

        assertThat(recovered.getIdentity().getSerial()).isEqualTo(renewed.serial());
        assertThat(recovered.getEarlierChainsList())
                .containsExactly(made.getIdentity().getPem());
        assertThat(PkiFile.of(recovered.getKemKey().getBytes(UTF_8), () -> Optional.of(PASSWORD.toCharArray()))
                        .privateKey()
                        .publicKey())
                .isEqualTo(chainOf(made.getKem()).getFirst().publicKey());

        SERVICE.call(
                CustodyServiceGrpc.getEndCustodyMethod(),
                EndCustodyRequest.newBuilder().setSerial(renewed.serial()).build());
        assertRefused(ProblemCode.UNKNOWN_KEY, "keeps no key", () -> recover(SERVICE, renewed.serial(), PASSWORD));
    }

    @Test
    void guesses_are_counted_across_replicas() {
        String serial = SERVICE.call(
                        CustodyServiceGrpc.getCreateCustodyMethod(),
                        CreateCustodyRequest.newBuilder()
                                .setSubject(subject())
                                .setPassword(PASSWORD)
                                .build())
                .getIdentity()
                .getSerial();

        for (int guess = 0; guess < 5; guess++) {
            TestService replica = replicas().get(guess % 2);
            assertRefused(
                    ProblemCode.CHALLENGE_FAILED, "password is wrong", () -> recover(replica, serial, "a wrong guess"));
        }

        replicas()
                .forEach(replica -> assertRefused(
                        ProblemCode.TOO_MANY_GUESSES, "try again at", () -> recover(replica, serial, PASSWORD)));
        SERVICE.clock().advance(Duration.ofMinutes(16));
        assertThat(recover(SERVICE, serial, PASSWORD).getIdentity().getSerial()).isEqualTo(serial);
    }

    @Test
    void it_needs_a_token_or_a_code_and_a_password_of_some_length() {
        var request = CreateCustodyRequest.newBuilder()
                .setSubject(subject())
                .setPassword("short")
                .build();
        assertRefused(
                ProblemCode.MISSING_TOKEN,
                "one-time code",
                () -> anyone(CustodyServiceGrpc.getCreateCustodyMethod(), request));
        assertRefused(
                ProblemCode.INVALID_REQUEST,
                "8 to 1024",
                () -> SERVICE.call(CustodyServiceGrpc.getCreateCustodyMethod(), request));
    }

    private static Custody recover(TestService replica, String serial, String password) {
        return replica.call(
                CustodyServiceGrpc.getRecoverCustodyMethod(),
                RecoverCustodyRequest.newBuilder()
                        .setSerial(serial)
                        .setPassword(password)
                        .build(),
                null);
    }
}
