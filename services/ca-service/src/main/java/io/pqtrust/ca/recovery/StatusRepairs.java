package io.pqtrust.ca.recovery;

import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.revocation.Revocations;
import io.pqtrust.ca.revocation.StatusSigner;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.x509.Serial;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Makes a restored database's status records whole again. */
@Component
final class StatusRepairs {
    private final RestoreFindings findings;
    private final Issuers issuers;
    private final StatusSigner signer;
    private final Revocations revocations;
    private final CertificateStore store;
    private final CompromiseRepairs compromises;
    private final DeviceRepairs devices;

    StatusRepairs(
            RestoreFindings findings,
            Issuers issuers,
            StatusSigner signer,
            Revocations revocations,
            CertificateStore store,
            CompromiseRepairs compromises,
            DeviceRepairs devices) {
        this.findings = findings;
        this.issuers = issuers;
        this.signer = signer;
        this.revocations = revocations;
        this.store = store;
        this.compromises = compromises;
        this.devices = devices;
    }

    /** Returns how many status records are lost for good. */
    long make() {
        Map<String, Long> counts = findings.of(RestoreFindings.Kind.STATUS_COUNT);
        long lost = 0;
        for (IssuerKey key : issuers.allKeys(CallContext.internal())) {
            lost += signer.fillGaps(key, counts.getOrDefault(key.serial().toString(), 0L));
        }
        findings.of(RestoreFindings.Kind.DISPLACED_REVOCATION)
                .forEach((serial, reason) -> revocations.revoke(
                        store.get(Serial.parse(serial), CallContext.internal()),
                        RevocationReason.forNumber(reason.intValue())));
        // A CA that worked on before it noticed the restore may have renewed what it had forgotten to be held or
        // revoked.
        for (RestoreFindings.BlockedRenewal renewal : findings.blockedRenewals()) {
            StoredCertificate successor = store.get(renewal.serial(), CallContext.internal());
            if (!successor.isAuthority()
                    && successor
                            .certificate()
                            .notBefore()
                            .plus(IssuerKey.BACKDATING)
                            .isAfter(renewal.blockedAt())) {
                revocations.revoke(successor, renewal.reason());
            }
        }
        compromises.barRecovered(findings.withRecoveredStatus());
        findings.withRecoveredStatus().forEach(devices::holdInvitedBy);
        return lost;
    }
}
