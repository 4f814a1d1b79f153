package io.pqtrust.ca.code;

import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.ca.issuance.CertificateTemplate;
import io.pqtrust.ca.issuance.Issuance;
import io.pqtrust.ca.issuance.OperatorIssuance;
import io.pqtrust.ca.issuer.IssuerSnapshot;
import io.pqtrust.ca.profile.Durations;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.token.OperatorTokens;
import io.pqtrust.pki.record.CodeText;
import io.pqtrust.pki.x509.Serial;
import java.time.Duration;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Makes one-time codes, and only such as could be redeemed now. */
@Component
final class CodeCreation {
    private static final Duration DEFAULT_LIFETIME = Duration.ofDays(7);
    private static final Duration MAX_LIFETIME = Duration.ofDays(90);

    /** A request that has passed every check, and the earlier code that answers it if there is one. */
    record Checked(
            CertificateTemplate template, IssuerSnapshot issuer, Duration lifetime, Optional<EnrollmentCode> earlier) {}

    private final CodeStore codes;
    private final OperatorIssuance operators;
    private final Issuance issuance;
    private final UserContinuations continuations;
    private final SubjectCodes subjects;
    private final OperatorTokens tokens;

    CodeCreation(
            CodeStore codes,
            OperatorIssuance operators,
            Issuance issuance,
            UserContinuations continuations,
            SubjectCodes subjects,
            OperatorTokens tokens) {
        this.codes = codes;
        this.operators = operators;
        this.issuance = issuance;
        this.continuations = continuations;
        this.subjects = subjects;
        this.tokens = tokens;
    }

    /** Gives the caller a code, which may be new or one that another token made. */
    EnrollmentCode create(CreateCodeRequest request, CallContext call) {
        Caller caller = call.caller();
        tokens.requireStillValid(caller);
        Checked checked = check(request, call);
        IssuerSnapshot issuer = checked.issuer();
        EnrollmentCode code = checked.earlier()
                .orElseGet(() -> codes.add(
                        CodeText.random(
                                issuer.path().getLast(), issuer.address().base()),
                        checked.template(),
                        request.getContinues(),
                        checked.lifetime(),
                        caller,
                        call));
        if (code.hasCode() && !code.getCreatedBy().equals(caller.id())) {
            codes.noteGivenTo(code, caller);
        }
        return code;
    }

    /** Stores nothing. */
    Checked check(CreateCodeRequest request, CallContext call) {
        CertificateTemplate template = request.getContinues().isEmpty()
                ? operators.template(
                        request.getProfile(),
                        request.getIssuer(),
                        request.getSubject(),
                        request.getAltNamesList(),
                        call)
                : continuations.template(request, call);
        operators.authorize(template, call.caller(), call);
        Duration lifetime = request.getLifetime().isEmpty()
                ? DEFAULT_LIFETIME
                : Durations.parse("lifetime", request.getLifetime(), MAX_LIFETIME);
        IssuerSnapshot issuer = issuance.requireIssuable(template, call);
        Optional<EnrollmentCode> earlier = request.getReuse() ? earlier(template, issuer, call) : Optional.empty();
        if (earlier.isEmpty() && request.getReuse() && request.getContinues().isEmpty()) {
            subjects.requireNotBlocked(
                    template.subject(), template.altNames(), call.caller().scope(), call);
        }
        return new Checked(template, issuer, lifetime, earlier);
    }

    private Optional<EnrollmentCode> earlier(CertificateTemplate template, IssuerSnapshot issuer, CallContext call) {
        return codes.lockMatching(template).stream()
                .flatMap(stored -> stillOfUse(stored, issuer, call).stream())
                .findFirst()
                .filter(code -> template.userId()
                        .map(user -> user.toString().equals(code.getUserId()))
                        .orElse(true));
    }

    /** A code that would be accepted now, with its secret; or a spent one whose holder is still enrolled. */
    private Optional<EnrollmentCode> stillOfUse(CodeStore.Stored stored, IssuerSnapshot issuer, CallContext call) {
        EnrollmentCode code = stored.view();
        if (code.hasSerial()) {
            return Optional.of(code).filter(_ -> subjects.isStillEnrolled(Serial.parse(code.getSerial()), call));
        }
        return codes.secret(stored)
                .filter(secret -> CodeText.parse(secret).names(issuer.path().getLast()))
                .map(secret -> code.toBuilder().setCode(secret).build());
    }
}
