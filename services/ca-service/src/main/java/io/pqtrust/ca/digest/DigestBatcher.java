package io.pqtrust.ca.digest;

import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.DigestStored;
import io.pqtrust.ca.store.IssuerKeyStore;
import io.pqtrust.ca.store.RestoreState;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.x509.Serial;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Signs a batch for each issuer key by itself, so that a root which the ledger does not admit yet holds up no other. */
@Component
final class DigestBatcher extends Worker {

    /** A rest follows a batch, so a lone certificate never waits for it. It grows with the load, to let the next one fill. */
    private static final Duration REST_PER_LEAF = Duration.ofMillis(5);

    private static final Duration SHORTEST_REST = Duration.ofMillis(50);
    private static final Duration LONGEST_REST = Duration.ofMillis(500);

    private final RestoreState restoreState;
    private final Issuers issuers;
    private final IssuerKeyStore issuerKeys;
    private final CertificateStore certificates;
    private final BatchSigner signer;

    DigestBatcher(
            RestoreState restoreState,
            Issuers issuers,
            IssuerKeyStore issuerKeys,
            CertificateStore certificates,
            BatchSigner signer) {
        super("digest-batches", Duration.ofSeconds(1));
        this.restoreState = restoreState;
        this.issuers = issuers;
        this.issuerKeys = issuerKeys;
        this.certificates = certificates;
        this.signer = signer;
    }

    @EventListener(DigestStored.class)
    void onStored() {
        wake();
    }

    @Override
    protected boolean step() {
        List<Serial> waiting = certificates.withUnbatched(issuerKeys.serials());
        if (waiting.isEmpty() || restoreState.isPaused(CallContext.internal())) {
            return false;
        }
        int largest = 0;
        RuntimeException failure = null;
        for (Serial authority : waiting) {
            try {
                largest = Math.max(largest, signer.cover(issuers.withSerial(authority, CallContext.internal())));
            } catch (RuntimeException e) {
                failure = e;
            }
        }
        if (largest == BatchSigner.MAX_LEAVES) {
            return true;
        }
        if (failure != null) {
            throw failure;
        }
        if (largest > 0) {
            LockSupport.parkNanos(
                    Math.clamp(largest * REST_PER_LEAF.toNanos(), SHORTEST_REST.toNanos(), LONGEST_REST.toNanos()));
        }
        return false;
    }
}
