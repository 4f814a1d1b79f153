package io.pqtrust.ca.issuer;

import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.CertificateDraft;

/** A certificate that has passed every check. Only an {@link IssuerSnapshot} makes one, and an issuer signs nothing else. */
public final class PreparedCertificate {
    private final IssuerKey issuer;
    private final CertificateDraft draft;

    PreparedCertificate(IssuerKey issuer, CertificateDraft draft) {
        this.issuer = issuer;
        this.draft = draft;
    }

    public Registration sign() {
        return issuer.registration().child(draft.sign(issuer.certificate(), issuer.signer()));
    }
}
