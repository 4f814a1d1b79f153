package io.pqtrust.ca.recovery;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.DigestBatch;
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
import io.pqtrust.pki.chain.Supersession;
import io.pqtrust.pki.receipt.DigestBatches;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.time.Instant;
import java.util.List;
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
        // A renewal keeps its user's id and its device's. It rejoins its renewal chain, so that revoking an earlier
        // certificate still ends it.
        List<StoredCertificate> identities =
                certificate.userId().map(store::identities).orElse(List.of()).reversed();
        Optional<StoredCertificate> renewed = identities.stream()
                .filter(old -> old.certificate().deviceId().equals(certificate.deviceId()))
                .findFirst()
                .filter(old -> !isContinuedBy(old, certificate));
        Optional<StoredCertificate> earlier =
                renewed.or(() -> identities.stream().findFirst());
        Serial chainStart = renewed.map(old -> old.metadata().chainStart()).orElse(serial);
        CertificateMetadata metadata = earlier.map(StoredCertificate::metadata)
                .map(old -> signer.metadata(old.profile(), chainStart, old.holder(), false))
                .orElse(signer.metadata(ProfileRules.RECOVERED, serial, certificate.subject(), false));
        StoredCertificate stored = store.save(found, metadata, CallContext.internal());
        renewed.ifPresent(old -> store.noteRenewal(old, stored, CallContext.internal()));
    }

    /**
     * An identity that had ended cannot have been renewed, so a registrar continued its user. A rekey supersedes the old
     * certificate just after the new one is signed, so that reason counts only if it came clearly before.
     */
    private boolean isContinuedBy(StoredCertificate earlier, Certificate next) {
        Instant signed = next.notBefore().plus(IssuerKey.BACKDATING);
        return signed.isAfter(earlier.certificate().notAfter())
                || registry.worstStatus(earlier.registration(), CallContext.internal())
                        .map(StoredStatus::status)
                        .filter(status -> status.getState() == State.STATE_REVOKED
                                && !Timestamps.toInstant(status.getTime())
                                        .isAfter(Supersession.isStatedBy(status) ? next.notBefore() : signed))
                        .isPresent();
    }
}
