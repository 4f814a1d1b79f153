package io.pqtrust.ca.receipt;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.GetReceiptResponse;
import io.pqtrust.api.record.v1.Receipt;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.ca.digest.BatchStore;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.StatusStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.StoredStatus;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.receipt.DigestBatches;
import io.pqtrust.pki.record.Records;
import org.springframework.stereotype.Component;

/** Receipts for the CA's certificates and their status records. */
@Component
final class CertificateReceipts {
    private final Issuers issuers;
    private final BatchStore batches;
    private final CaRegistry registry;
    private final StatusStore statuses;
    private final ReceiptSigner receipts;

    CertificateReceipts(
            Issuers issuers, BatchStore batches, CaRegistry registry, StatusStore statuses, ReceiptSigner receipts) {
        this.issuers = issuers;
        this.batches = batches;
        this.registry = registry;
        this.statuses = statuses;
        this.receipts = receipts;
    }

    GetReceiptResponse forCertificate(StoredCertificate stored, String channel, CallContext call) {
        String what = stored.certificate().toString();
        ByteString recordId = stored.recordId().orElseThrow(() -> ReceiptSigner.pending(what));
        Receipt.Builder receipt = receipts.placed(what, recordId, channel);
        if (stored.metadata().digest()) {
            ByteString leaf = ByteString.copyFrom(stored.certificate().hash());
            BatchStore.Stored batch = batches.find(recordId)
                    .filter(found -> found.leaves().contains(leaf))
                    .orElseThrow(() -> altered(what));
            int index = batch.leaves().indexOf(leaf);
            receipt.setRecord(batch.record())
                    .setIndex(index)
                    .addAllPath(DigestBatches.tree(batch.leaves()).path(index));
        } else {
            receipt.setRecord(stored.registration().toRecord());
        }
        if (!Records.id(receipt.getRecord()).equals(recordId)) {
            throw altered(what);
        }
        return receipts.sign(receipt, stored.registration(), issuers.authorityOver(stored, call), call);
    }

    GetReceiptResponse forStatus(StoredCertificate certificate, String channel, CallContext call) {
        StoredStatus stored = registry.worstStatus(certificate.registration(), call)
                .or(() -> statuses.inForce(certificate.registration().ref(), call))
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.INVALID_REQUEST, certificate.certificate() + " has never been revoked or held"));
        Status status = stored.status();
        String what = "the status of " + certificate.certificate();
        Signed signed = statuses.signed(status).orElseThrow(() -> altered(what));
        return receipts.forStatus(what, signed, channel, call);
    }

    private static ProblemException altered(String what) {
        return new ProblemException(
                ProblemCode.INTERNAL,
                what + " is not stored as it was anchored; audit the CA's database against the ledger");
    }
}
