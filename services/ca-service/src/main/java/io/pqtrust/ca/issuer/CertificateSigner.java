package io.pqtrust.ca.issuer;

import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import org.springframework.stereotype.Component;

/** The one way to an issuer's signature on a certificate. It first refuses whatever a verifier or the ledger would. */
@Component
public final class CertificateSigner {
    private final CaRegistry registry;
    private final PublicAddress address;

    CertificateSigner(CaRegistry registry, PublicAddress address) {
        this.registry = registry;
        this.address = address;
    }

    public Registration sign(IssuerKey issuer, CertificateDraft draft) {
        registry.requireMayCertify(issuer.registration(), draft.names());
        return signOffLedger(issuer, draft);
    }

    /** For a certificate that no ledger chain passes through, and that the trust list's names therefore do not bind. */
    public Registration signOffLedger(IssuerKey issuer, CertificateDraft draft) {
        Certificate signed = draft.checkedAt(address.crl(issuer), address.ocsp())
                .conforming(registry.path(issuer.registration()))
                .sign(issuer.certificate(), issuer.key());
        return issuer.registration().child(signed);
    }
}
