package io.pqtrust.ca.recovery;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.DigestBatch;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.ca.digest.BatchStore;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.recovery.RestoreFindings.Kind;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateMetadata;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.StoredStatus;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.receipt.DigestBatches;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Stores a certificate from the ledger again. The ledger has neither its profile nor the name behind a pseudonym. */
@Component
final class CertificateImporter {
    private final CertificateStore store;
    private final CaRegistry registry;
    private final Issuers issuers;
    private final RestoreFindings findings;
    private final BatchStore batches;
    private final TrustLists trustLists;

    CertificateImporter(
            CertificateStore store,
            CaRegistry registry,
            Issuers issuers,
            RestoreFindings findings,
            BatchStore batches,
            TrustLists trustLists) {
        this.store = store;
        this.registry = registry;
        this.issuers = issuers;
        this.findings = findings;
        this.batches = batches;
        this.trustLists = trustLists;
    }

    /** Returns whether it was this CA's and missing. The ledger's order brings its issuer and its identity first. */
    boolean recover(Registration found) {
        Optional<StoredCertificate> parent = store.find(found.issuer(), CallContext.internal());
        if (parent.isEmpty()
                || store.find(found.ref().serial(), CallContext.internal()).isPresent()) {
            return false;
        }
        registry.verify(found, CallContext.internal());
        Optional<IssuerKey> signer = issuers.key(found.issuer());
        if (signer.isEmpty() && !found.isDelegatedChild()) {
            findings.add(Kind.ORPHAN, found.ref(), 1);
            return false;
        }
        if (found.identity().isPresent()) {
            store.save(
                    found,
                    store.get(found.identity().get().serial(), CallContext.internal())
                            .metadata()
                            .forKem(found.ref().serial()),
                    CallContext.internal());
        } else {
            save(found, signer.orElseThrow());
        }
        findings.add(Kind.CERTIFICATE, found.ref().serial(), 1);
        return true;
    }

    /** A digest batch cannot give its certificates back, so they are counted as lost. */
    void batch(Signed signed, ByteString id) {
        DigestBatch batch = DigestBatches.read(signed);
        if (issuers.key(CertificateRef.of(batch.getIssuer())).isPresent()
                && batches.find(id).isEmpty()) {
            trustLists.newest(CallContext.internal()).ifPresent(list -> {
                DigestBatches.verify(signed, list, registry.view(CallContext.internal()));
                findings.add(Kind.DIGEST_BATCH, Records.hex(id), batch.getSize());
            });
        }
    }

    private void save(Registration found, IssuerKey signer) {
        Certificate certificate = found.certificate();
        Serial serial = found.ref().serial();
        if (certificate.isCa() && !certificate.isDelegated()) {
            store.save(
                    found,
                    signer.metadata(ProfileRules.RECOVERED, serial, certificate.subject(), false),
                    CallContext.internal());
            findings.add(Kind.ISSUER_KEY, serial, 1);
            return;
        }
        // A renewal keeps its user's id. It rejoins its renewal chain, so that revoking an earlier certificate still
        // ends it.
        Optional<StoredCertificate> earlier = certificate.userId().flatMap(store::newestIdentity);
        Optional<StoredCertificate> renewed = earlier.filter(old -> !isContinuedBy(old, certificate));
        Serial chainStart = renewed.map(old -> old.metadata().chainStart()).orElse(serial);
        CertificateMetadata metadata = earlier.map(StoredCertificate::metadata)
                .map(old -> signer.metadata(old.profile(), chainStart, old.holder(), false))
                .orElse(signer.metadata(ProfileRules.RECOVERED, serial, certificate.subject(), false));
        StoredCertificate stored = store.save(found, metadata, CallContext.internal());
        renewed.ifPresent(old -> store.noteRenewal(old, stored, CallContext.internal()));
    }

    /** An identity that had ended cannot have been renewed, so a registrar continued its user. */
    private boolean isContinuedBy(StoredCertificate earlier, Certificate next) {
        return next.notBefore()
                        .plus(IssuerKey.BACKDATING)
                        .isAfter(earlier.certificate().notAfter())
                || registry.worstStatus(earlier.registration(), CallContext.internal())
                        .map(StoredStatus::status)
                        .filter(status -> status.getState() == State.STATE_REVOKED
                                && status.getReason() != RevocationReason.REVOCATION_REASON_SUPERSEDED
                                && !Timestamps.toInstant(status.getTime())
                                        .isAfter(next.notBefore().plus(IssuerKey.BACKDATING)))
                        .isPresent();
    }
}
