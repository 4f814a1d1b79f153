package io.pqtrust.ca;

import static io.pqtrust.ca.TestCa.SERVICE;
import static io.pqtrust.ca.TestCa.csr;
import static io.pqtrust.ca.TestCa.key;
import static io.pqtrust.ca.TestCa.subject;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.CancelCodeRequest;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CodeServiceGrpc;
import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.api.ca.v1.ListCodesRequest;
import io.pqtrust.api.ca.v1.RedeemCodeRequest;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.kit.TestService;
import java.time.Duration;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class CodesTest {
    private final String subject = subject();

    @Test
    void a_code_certifies_its_subject_once_and_a_refusal_does_not_spend_it() {
        String code = code(CreateCodeRequest.newBuilder().setSubject(subject)).getCode();

        assertRefused(
                ProblemCode.POLICY_VIOLATION, "the code is for " + subject, () -> redeem(SERVICE, code, subject()));
        assertThat(redeem(SERVICE, code.substring(0, 40) + "\r\n " + code.substring(40), subject)
                        .getSubject())
                .isEqualTo(subject);
        assertRefused(ProblemCode.INVALID_CODE, "spent", () -> redeem(SERVICE, code, subject));
    }

    @Test
    void a_code_ends_when_it_expires_or_is_cancelled() {
        EnrollmentCode cancelled = code(CreateCodeRequest.newBuilder().setSubject(subject));
        EnrollmentCode brief =
                code(CreateCodeRequest.newBuilder().setSubject(subject).setLifetime("5m"));

        SERVICE.call(
                CodeServiceGrpc.getCancelCodeMethod(),
                CancelCodeRequest.newBuilder().setId(cancelled.getId()).build());
        SERVICE.clock().advance(Duration.ofMinutes(6));

        assertRefused(ProblemCode.INVALID_CODE, "cancelled", () -> redeem(SERVICE, cancelled.getCode(), subject));
        assertRefused(ProblemCode.INVALID_CODE, "expired", () -> redeem(SERVICE, brief.getCode(), subject));
        assertRefused(
                ProblemCode.INVALID_CODE,
                "copied whole",
                () -> redeem(SERVICE, brief.getCode().substring(0, 69), subject));
        assertThat(SERVICE.call(CodeServiceGrpc.getListCodesMethod(), ListCodesRequest.getDefaultInstance())
                        .getCodesList())
                .isNotEmpty()
                .noneMatch(EnrollmentCode::hasCode);
    }

    @Test
    void a_code_that_could_never_be_spent_is_not_made() {
        assertRefused(
                ProblemCode.POLICY_VIOLATION,
                "may not certify",
                () -> code(CreateCodeRequest.newBuilder().setSubject("O=Other,CN=A")));
        assertRefused(
                ProblemCode.INVALID_NAME,
                "64 characters",
                () -> code(CreateCodeRequest.newBuilder().setSubject("O=test,CN=a,OU=" + "x".repeat(65))));
    }

    @Test
    void a_repeated_bulk_run_gets_the_same_code_and_then_its_certificate() {
        var request = CreateCodeRequest.newBuilder().setSubject(subject).setReuse(true);
        EnrollmentCode first = code(request);
        assertThat(code(request.setSubject(subject.toUpperCase(Locale.ROOT)))).isEqualTo(first);

        String serial = redeem(SERVICE, first.getCode(), subject).getSerial();

        assertThat(code(request)).satisfies(again -> {
            assertThat(again.getSerial()).isEqualTo(serial);
            assertThat(again.hasCode()).isFalse();
        });
        TestCa.revoke(serial, RevocationReason.REVOCATION_REASON_CA_COMPROMISE);
        assertThat(code(request).getCode()).isNotEmpty().isNotEqualTo(first.getCode());
    }

    static EnrollmentCode code(CreateCodeRequest.Builder request) {
        return SERVICE.call(CodeServiceGrpc.getCreateCodeMethod(), request.build());
    }

    static Certificate redeem(TestService replica, String code, String subject) {
        return replica.call(
                CodeServiceGrpc.getRedeemCodeMethod(),
                RedeemCodeRequest.newBuilder()
                        .setCode(code)
                        .setCsr(csr(subject, key()))
                        .build(),
                null);
    }
}
