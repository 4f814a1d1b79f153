package io.pqtrust.ca.digest;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.store.DigestStored;
import io.pqtrust.ca.store.RestoreState;
import io.pqtrust.kit.Worker;
import io.pqtrust.pki.receipt.DigestBatches;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Signs a batch for each issuer key by itself, so that a root which the ledger does not admit yet holds up no other. */
@Component
final class DigestBatcher extends Worker {
    private static final int MAX_LEAVES = 2048;

    /** A rest follows a batch, so a lone certificate never waits for it. It grows with the load, to let the next one fill. */
    private static final Duration REST_PER_LEAF = Duration.ofMillis(5);

    private static final Duration SHORTEST_REST = Duration.ofMillis(50);
    private static final Duration LONGEST_REST = Duration.ofMillis(500);

    private final RestoreState restoreState;
    private final BatchStore batches;
    private final ReceiptKeys keys;
    private final Issuers issuers;
    private final ConsortiumId consortium;
    private final TransactionTemplate transactions;
    private final Clock clock;

    DigestBatcher(
            RestoreState restoreState,
            BatchStore batches,
            ReceiptKeys keys,
            Issuers issuers,
            ConsortiumId consortium,
            TransactionTemplate transactions,
            Clock clock) {
        super("digest-batches", Duration.ofSeconds(1));
        this.restoreState = restoreState;
        this.batches = batches;
        this.keys = keys;
        this.issuers = issuers;
        this.consortium = consortium;
        this.transactions = transactions;
        this.clock = clock;
    }

    @EventListener(DigestStored.class)
    void onStored() {
        wake();
    }

    @Override
    protected boolean step() {
        if (restoreState.isHeld()) {
            return false;
        }
        int largest = 0;
        RuntimeException failure = null;
        for (Serial authority : batches.authoritiesAwaited()) {
            try {
                largest = Math.max(largest, cover(issuers.withSerial(authority)));
            } catch (RuntimeException e) {
                failure = e;
            }
        }
        if (largest == MAX_LEAVES) {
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

    private int cover(IssuerKey issuer) {
        ReceiptKeys.Key key = keys.of(issuer);
        return requireNonNull(transactions.execute(transaction -> {
            List<BatchStore.Waiting> waiting = batches.claim(issuer.serial(), MAX_LEAVES);
            if (!waiting.isEmpty()) {
                List<ByteString> leaves =
                        waiting.stream().map(BatchStore.Waiting::leaf).toList();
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
