package io.pqtrust.ca.digest;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.receipt.DigestBatches;
import java.time.Clock;
import java.util.List;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Signs a digest batch over the certificates that wait for one. Its lock on them keeps other replicas from doing the same. */
@Component
final class BatchSigner {
    static final int MAX_LEAVES = 2048;

    private final CertificateStore certificates;
    private final BatchStore batches;
    private final ReceiptKeys keys;
    private final ConsortiumId consortium;
    private final TransactionTemplate transactions;
    private final Clock clock;

    BatchSigner(
            CertificateStore certificates,
            BatchStore batches,
            ReceiptKeys keys,
            ConsortiumId consortium,
            TransactionTemplate transactions,
            Clock clock) {
        this.certificates = certificates;
        this.batches = batches;
        this.keys = keys;
        this.consortium = consortium;
        this.transactions = transactions;
        this.clock = clock;
    }

    /** Returns how many certificates the batch covers. */
    int cover(IssuerKey issuer) {
        ReceiptKeys.Key key = keys.of(issuer, CallContext.internal());
        return requireNonNull(transactions.execute(transaction -> {
            List<CertificateStore.Unbatched> waiting = certificates.claimUnbatched(issuer.serial(), MAX_LEAVES);
            if (!waiting.isEmpty()) {
                List<ByteString> leaves =
                        waiting.stream().map(CertificateStore.Unbatched::leaf).toList();
                batches.saveAndAnnounce(
                        DigestBatches.sign(
                                consortium.value(),
                                issuer.registration().ref(),
                                key.certificate(),
                                key.signer(),
                                leaves,
                                clock.instant()),
                        waiting);
            }
            return waiting.size();
        }));
    }
}
