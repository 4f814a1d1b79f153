package io.pqtrust.pki.receipt;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.AuditHead;
import io.pqtrust.api.record.v1.Heartbeat;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Receipt;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Name;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A receipt whose signatures and path hold. The CA is still trusted for the record's place on the ledger.
 *
 * @param chain to the trusted root: from the certificate, from the record's signer or, for a trust list, from the CA
 */
public record VerifiedReceipt(Receipt content, List<Certificate> chain) {
    /** How the ledger names the record. */
    public ByteString recordId() {
        return Records.id(content.getRecord());
    }

    /** One of certificate, digest, status, envelope, prekeys, confirmation, heartbeat, audit-head and trust-list. */
    public String kind() {
        return isDigest()
                ? "digest"
                : content.getRecord()
                        .getKindCase()
                        .name()
                        .toLowerCase(Locale.ROOT)
                        .replace('_', '-');
    }

    public boolean isDigest() {
        return content.getRecord().hasDigestBatch();
    }

    /** The revocation, hold or release, if the receipt is for one. */
    public Optional<Status> status() {
        return content.getRecord().hasStatus()
                ? Optional.of(Statuses.read(content.getRecord().getStatus()))
                : Optional.empty();
    }

    public Optional<Heartbeat> heartbeat() {
        return Optional.of(content.getRecord())
                .filter(LedgerRecord::hasHeartbeat)
                .map(record -> Heartbeats.read(record.getHeartbeat()));
    }

    public Optional<AuditHead> auditHead() {
        return Optional.of(content.getRecord())
                .filter(LedgerRecord::hasAuditHead)
                .map(record -> Purpose.AUDIT_HEAD.peek(record.getAuditHead(), AuditHead.parser()));
    }

    /** The certificate, if the receipt is for one. */
    public Optional<Certificate> certificate() {
        return content.getRecord().hasCertificate() || isDigest() ? Optional.of(chain.get(0)) : Optional.empty();
    }

    /** Of the certificate that is anchored, or whose status is. For any other record, the chain's first. */
    public String serial() {
        return status().map(status -> status.getCertificate().getSerial()).orElseGet(chain.get(0)::serialText);
    }

    /** Who issued the certificate with that serial. A serial alone names none, since another CA may pick the same. */
    public Name issuer() {
        Certificate first = chain.get(0);
        return status().map(status -> issuerOf(CertificateRef.of(status.getCertificate()), first))
                .orElseGet(first::issuer);
    }

    private Name issuerOf(CertificateRef subject, Certificate signer) {
        if (subject.isIssuedBy(signer)) {
            return signer.subject();
        }
        boolean revokesItself = chain.size() > 1 && subject.equals(CertificateRef.of(signer, chain.get(1)));
        return revokesItself
                ? signer.issuer()
                : Certificate.decode(content.getDelegation(0).toByteArray()).issuer();
    }

    @Override
    public String toString() {
        return kind() + " receipt from " + issuer();
    }
}
