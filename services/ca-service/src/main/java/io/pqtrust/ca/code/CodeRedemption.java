package io.pqtrust.ca.code;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.CodeState;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.ca.issuance.CertificateTemplate;
import io.pqtrust.ca.issuance.Issuance;
import io.pqtrust.ca.issuance.RequestedNames;
import io.pqtrust.ca.issuance.SigningKeyRequest;
import io.pqtrust.ca.issuer.IssuerSnapshots;
import io.pqtrust.ca.profile.Profiles;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.record.CodeText;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import org.springframework.stereotype.Component;

/** Issues on the authority of a one-time code. */
@Component
public final class CodeRedemption {
    /** An open code, and the certificate that it is good for. */
    public record Grant(EnrollmentCode code, CertificateTemplate template) {}

    private final CodeStore codes;
    private final Issuance issuance;
    private final IssuerSnapshots snapshots;
    private final Profiles profiles;
    private final UserContinuations continuations;
    private final SubjectCodes subjects;
    private final Invitations invitations;

    CodeRedemption(
            CodeStore codes,
            Issuance issuance,
            IssuerSnapshots snapshots,
            Profiles profiles,
            UserContinuations continuations,
            SubjectCodes subjects,
            Invitations invitations) {
        this.codes = codes;
        this.issuance = issuance;
        this.snapshots = snapshots;
        this.profiles = profiles;
        this.continuations = continuations;
        this.subjects = subjects;
        this.invitations = invitations;
    }

    /** Spends the code on a certificate for the request's key. */
    public StoredCertificate redeem(String code, CertificateRequest csr, CallContext call) {
        Grant grant = claim(code, call);
        RequestedNames.requireGranted(csr, grant.template());
        StoredCertificate issued =
                issuance.issue(SigningKeyRequest.of(grant.template(), SigningKeyRequest.provenKey(csr, call)), call);
        spend(grant, issued, call);
        return issued;
    }

    /** Refuses a code that cannot be redeemed. The caller commits only if the code is still open by then. */
    public Grant claim(String secret, CallContext call) {
        EnrollmentCode code = codes.guard(codes.lookUp(secret), call);
        call.authenticatedAs("code " + code.getId());
        if (code.getState() != CodeState.CODE_STATE_OPEN) {
            throw new ProblemException(
                    ProblemCode.INVALID_CODE,
                    code.hasInvitedBy()
                            ? "the invitation is " + FieldText.of(code.getState())
                                    + "; make another on one of the user's devices"
                            : "the code is " + FieldText.of(code.getState()) + "; ask a registrar for another");
        }
        if (!CodeText.parse(secret)
                .names(snapshots.active(code.getIssuer(), call).path().getLast())) {
            throw new ProblemException(
                    ProblemCode.INVALID_CODE,
                    code.hasInvitedBy()
                            ? "the issuer has moved to another root; renew the inviting device, and invite again"
                            : "the issuer has moved to another root since the code was made; ask a registrar for another");
        }
        if (code.hasInvitedBy()) {
            return new Grant(code, invitations.claim(code, call));
        }
        subjects.requireNotHeld(code, call);
        var template = CertificateTemplate.of(
                profiles.named(code.getProfile(), call),
                code.getIssuer(),
                Name.decode(code.getSubjectDer().toByteArray()),
                code.getAltNamesList());
        return new Grant(
                code,
                code.hasContinues()
                        ? template.continuing(continuations.claim(Serial.parse(code.getContinues()), call))
                        : template);
    }

    public void spend(Grant grant, StoredCertificate issued, CallContext call) {
        codes.markSpent(grant.code(), issued.serial(), call);
    }
}
