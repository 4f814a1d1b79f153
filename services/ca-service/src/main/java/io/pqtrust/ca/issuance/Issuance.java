package io.pqtrust.ca.issuance;

import io.pqtrust.ca.issuer.IssuerSnapshot;
import io.pqtrust.ca.issuer.IssuerSnapshots;
import io.pqtrust.ca.issuer.PreparedCertificate;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.pki.record.Registration;
import org.springframework.stereotype.Component;

/**
 * The one way to issue: prepare, sign, commit. Run it inside {@link GroupCommit#together}, so that it signs without a
 * database connection. The certificate then commits with the call's other writes, if the call's guards still hold.
 */
@Component
public final class Issuance {
    private final IssuerSnapshots snapshots;
    private final KeyChecks keys;
    private final CertificateStore store;

    Issuance(IssuerSnapshots snapshots, KeyChecks keys, CertificateStore store) {
        this.snapshots = snapshots;
        this.keys = keys;
        this.store = store;
    }

    public StoredCertificate issue(IssuanceRequest request, CallContext call) {
        call.algorithm(request.key().algorithm());
        IssuerSnapshot issuer = switch (request) {
            case SigningKeyRequest signing ->
                snapshots.active(signing.template().issuer(), call);
            // The key that certified the identity, so that one CRL covers both.
            case KemKeyRequest kem -> snapshots.over(kem.identity(), call);
        };
        PreparedCertificate prepared = request.prepare(issuer);
        keys.requireCertifiable(request, call);
        Registration signed = prepared.sign();
        return switch (request) {
            case SigningKeyRequest signing ->
                store.saveAndAnnounce(
                        signed, signing.metadata(issuer.key(), signed.ref().serial()), call);
            case KemKeyRequest kem -> saveKem(signed, kem.identity(), call);
        };
    }

    /** Refuses a template that its issuer could not sign now, whatever the key. Returns the rules that it was checked against. */
    public IssuerSnapshot requireIssuable(CertificateTemplate template, CallContext call) {
        IssuerSnapshot issuer = snapshots.active(template.issuer(), call);
        // The issuer's own key stands in for the one to come. Nothing is signed.
        issuer.prepare(SigningKeyRequest.of(template, issuer.key().certificate().publicKey())
                .draft(issuer));
        return issuer;
    }

    StoredCertificate saveKem(Registration kem, StoredCertificate identity, CallContext call) {
        return store.saveAndAnnounce(
                kem.boundTo(identity.registration()),
                identity.metadata().forKem(kem.ref().serial()),
                call);
    }
}
