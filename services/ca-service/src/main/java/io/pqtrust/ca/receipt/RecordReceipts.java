package io.pqtrust.ca.receipt;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.GetReceiptResponse;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.RenewalChains;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.receipt.PeriodicRecord;
import io.pqtrust.pki.receipt.UserRecords;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Statuses;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Receipts for records of which the CA keeps only the id, or only the newest. */
@Component
final class RecordReceipts {
    private final Issuers issuers;
    private final CaRegistry registry;
    private final RenewalChains renewalChains;
    private final NewestRecords newest;
    private final ConsortiumId consortium;
    private final ReceiptSigner receipts;

    RecordReceipts(
            Issuers issuers,
            CaRegistry registry,
            RenewalChains renewalChains,
            NewestRecords newest,
            ConsortiumId consortium,
            ReceiptSigner receipts) {
        this.issuers = issuers;
        this.registry = registry;
        this.renewalChains = renewalChains;
        this.newest = newest;
        this.consortium = consortium;
        this.receipts = receipts;
    }

    GetReceiptResponse forAuditHead(String channel, Scope scope, CallContext call) {
        return forRecord(
                newest.auditHead(channel).orElseThrow(() -> receipts.unplaced("the audit log's head", channel)),
                channel,
                scope,
                call);
    }

    GetReceiptResponse forHeartbeat(String issuer, String channel, Scope scope, CallContext call) {
        scope.require(issuer);
        return forRecord(
                newest.heartbeat(issuers.named(issuer, call).serial(), channel)
                        .orElseThrow(() -> receipts.unplaced("the heartbeat of the issuer " + issuer, channel)),
                channel,
                scope,
                call);
    }

    /** Only the record's id is kept here, and that leaves out its signature, so the signature is checked now. */
    GetReceiptResponse forRecord(LedgerRecord record, String channel, Scope scope, CallContext call) {
        if (record.hasTrustList()) {
            IssuerKey issuer = issuers.allKeys(call).reversed().stream()
                    .filter(key -> registry.isListed(key.registration(), call)
                            && Problems.refusal(() -> registry.requireGood(key.registration(), call))
                                    .isEmpty())
                    .findFirst()
                    .orElseThrow(() ->
                            new ProblemException(ProblemCode.UNTRUSTED, "this CA has no good key under a listed root"));
            return receipts.sign(
                    receipts.placed("the trust list", Records.id(record), channel)
                            .setRecord(record),
                    issuer.registration(),
                    issuer,
                    call);
        }
        Optional<PeriodicRecord> periodic = PeriodicRecord.of(record);
        if (periodic.isPresent()) {
            return forPeriodic(record, periodic.get(), channel, scope, call);
        }
        if (record.hasStatus()) {
            StoredCertificate subject = receipts.own(
                            CertificateRef.of(Statuses.read(record.getStatus()).getCertificate()), call)
                    .requireWithin(scope);
            Purpose.STATUS.verify(
                    consortium.value(),
                    record.getStatus(),
                    issuers.authorityOver(subject, call).certificate());
            return receipts.forStatus("this status of " + subject.certificate(), record.getStatus(), channel, call);
        }
        StoredCertificate signer = renewalChains
                .signerOf(
                        receipts.own(
                                UserRecords.named(record)
                                        .orElseThrow(
                                                () -> new ProblemException(
                                                        ProblemCode.INVALID_REQUEST,
                                                        "give a trust list, a status, a heartbeat, an audit head, an envelope, prekeys or a confirmation; a certificate's receipt is got by its serial")),
                                call),
                        call)
                .requireWithin(scope);
        UserRecords.requireSignedBy(record, registry.path(signer.registration(), call), consortium.value());
        return receipts.sign(
                receipts.placed("the record", Records.id(record), channel).setRecord(record),
                signer.registration(),
                issuers.authorityOver(signer, call),
                call);
    }

    private GetReceiptResponse forPeriodic(
            LedgerRecord record, PeriodicRecord periodic, String channel, Scope scope, CallContext call) {
        Registration signer = receipts.own(periodic.signer(), call).registration();
        periodic.requireSignedBy(signer, consortium.value());
        IssuerKey issuer = issuers.allKeys(call).stream()
                .filter(key -> key.registration().equals(signer))
                .findFirst()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_ISSUER, signer.certificate() + " is no key of this CA"));
        if (record.hasAuditHead()) {
            scope.requireEverything("get a receipt for the audit log");
        } else {
            scope.require(issuer.name());
        }
        return receipts.sign(
                receipts.placed("the record", Records.id(record), channel).setRecord(record), signer, issuer, call);
    }
}
