package io.pqtrust.ca.recovery;

import io.pqtrust.api.record.v1.AuditHead;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.ca.audit.AuditHeadStore;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.kit.token.BootstrapToken;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import org.springframework.stereotype.Component;

/** Learns from the audit heads on the ledger what a restore has lost: entries of the log, and the first token's revocation. */
@Component
final class AuditHeadImporter {
    private final RestoreFindings findings;
    private final Issuers issuers;
    private final AuditHeadStore heads;
    private final BootstrapToken bootstrapToken;
    private final ConsortiumId consortium;

    AuditHeadImporter(
            RestoreFindings findings,
            Issuers issuers,
            AuditHeadStore heads,
            BootstrapToken bootstrapToken,
            ConsortiumId consortium) {
        this.findings = findings;
        this.issuers = issuers;
        this.heads = heads;
        this.bootstrapToken = bootstrapToken;
        this.consortium = consortium;
    }

    void compare(Signed signed) {
        AuditHead head = Purpose.AUDIT_HEAD.peek(signed, AuditHead.parser());
        issuers.key(CertificateRef.of(head.getSigner())).ifPresent(key -> {
            Purpose.AUDIT_HEAD.verify(consortium.value(), signed, key.certificate());
            bootstrapToken.revokeIfAmong(head.getRevokedFirstTokensList());
            if (!heads.knows(head)) {
                findings.add(RestoreFindings.Kind.AUDIT_LOG, "", heads.entriesMissingUnder(head));
            }
        });
    }
}
