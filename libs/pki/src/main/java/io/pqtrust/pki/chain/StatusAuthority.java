package io.pqtrust.pki.chain;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificatePath;
import java.util.List;
import java.util.function.Predicate;

/** Decides who may sign a certificate's status. The ledger, a receipt's verifier and an audit all apply this rule. */
public final class StatusAuthority {
    private StatusAuthority() {}

    /**
     * For a verifier without a registry. Where a user signed the subject, the delegation is that certificate and then the
     * user's. The user's alone would prove nothing, since a CA can put any key into a certificate.
     */
    public static void require(Registration signer, Status status, List<Certificate> delegation) {
        require(signer, status, subject -> isDelegated(subject, delegation, signer.certificate()));
    }

    /**
     * A CA signs the status of what it issued and of what its users issued. It may also revoke itself, as its root may
     * be offline.
     */
    static void require(Registration signer, Status status, Predicate<CertificateRef> signedByItsUser) {
        CertificateRef subject = CertificateRef.of(status.getCertificate());
        boolean answers = subject.isIssuedBy(signer.certificate())
                || (subject.equals(signer.ref())
                        ? status.getState() == State.STATE_REVOKED
                        : signedByItsUser.test(subject));
        if (!answers) {
            throw new ProblemException(
                    ProblemCode.FORBIDDEN,
                    signer.certificate().subject() + " did not issue certificate " + subject.serial()
                            + ", so it has no say in its status");
        }
    }

    private static boolean isDelegated(CertificateRef subject, List<Certificate> delegation, Certificate authority) {
        if (delegation.size() != 2) {
            return false;
        }
        Certificate child = delegation.get(0);
        Certificate identity = delegation.get(1);
        return identity.isDelegated()
                && subject.equals(CertificateRef.of(child, identity))
                && Problems.refusal(() -> CertificatePath.verify(List.of(child, identity, authority)))
                        .isEmpty();
    }
}
