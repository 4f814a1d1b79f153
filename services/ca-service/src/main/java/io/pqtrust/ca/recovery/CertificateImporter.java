package io.pqtrust.ca.recovery;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.recovery.RestoreFindings.Kind;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateMetadata;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.StoredStatus;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Files a certificate from the ledger again. The ledger has neither its profile nor the name behind a pseudonym. */
@Component
final class CertificateImporter {
    private final CertificateStore store;
    private final CaRegistry registry;
    private final Issuers issuers;
    private final RestoreFindings findings;

    CertificateImporter(CertificateStore store, CaRegistry registry, Issuers issuers, RestoreFindings findings) {
        this.store = store;
        this.registry = registry;
        this.issuers = issuers;
        this.findings = findings;
    }

    /** Returns whether it was this CA's and missing. The ledger's order brings its issuer and its identity first. */
    boolean recover(Registration found) {
        Optional<StoredCertificate> parent = store.find(found.issuer());
        if (parent.isEmpty() || store.find(found.ref().serial()).isPresent()) {
            return false;
        }
        registry.verify(found);
        Optional<IssuerKey> signer = issuers.key(found.issuer());
        if (signer.isEmpty() && !found.isDelegatedChild()) {
            findings.add(Kind.ORPHAN, found.ref(), 1);
            return false;
        }
        if (found.identity().isPresent()) {
            store.save(
                    found,
                    store.get(found.identity().get().serial())
                            .metadata()
                            .forKem(found.ref().serial()));
        } else {
            file(found, signer.orElseThrow());
        }
        findings.add(Kind.CERTIFICATE, found.ref().serial(), 1);
        return true;
    }

    private void file(Registration found, IssuerKey signer) {
        Certificate certificate = found.certificate();
        Serial serial = found.ref().serial();
        if (certificate.isCa() && !certificate.isDelegated()) {
            store.save(found, signer.metadata(ProfileRules.RECOVERED, serial, certificate.subject(), false));
            findings.add(Kind.ISSUER_KEY, serial, 1);
            return;
        }
        // A renewal keeps its user's id. It rejoins its line, so that revoking an earlier certificate still ends it.
        Optional<StoredCertificate> earlier = certificate.userId().flatMap(store::newestIdentity);
        Optional<StoredCertificate> renewed = earlier.filter(old -> !isContinuedBy(old, certificate));
        Serial line = renewed.map(old -> old.metadata().line()).orElse(serial);
        CertificateMetadata metadata = earlier.map(StoredCertificate::metadata)
                .map(old -> signer.metadata(old.profile(), line, old.holder(), false))
                .orElse(signer.metadata(ProfileRules.RECOVERED, serial, certificate.subject(), false));
        StoredCertificate stored = store.save(found, metadata);
        renewed.ifPresent(old -> store.noteRenewal(old, stored));
    }

    /** An identity that had ended cannot have been renewed, so a registrar continued its user. */
    private boolean isContinuedBy(StoredCertificate earlier, Certificate next) {
        return next.notBefore()
                        .plus(IssuerKey.BACKDATING)
                        .isAfter(earlier.certificate().notAfter())
                || registry.worstStatus(earlier.registration())
                        .map(StoredStatus::status)
                        .filter(status -> status.getState() == State.STATE_REVOKED
                                && status.getReason() != RevocationReason.REVOCATION_REASON_SUPERSEDED
                                && !Timestamps.toInstant(status.getTime())
                                        .isAfter(next.notBefore().plus(IssuerKey.BACKDATING)))
                        .isPresent();
    }
}
