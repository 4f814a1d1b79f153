package io.pqtrust.ca.audit;

import io.pqtrust.ca.store.RestoreState;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.call.CallContext;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Signs the audit log's head at intervals, while the log grows, and at once when a token or a code is ended. */
@Component
final class AuditAnchorer extends Worker {

    private final RestoreState restoreState;
    private final TransactionTemplate transactions;
    private final Clock clock;
    private final Duration interval;
    private final AuditHeadStore heads;
    private final AuditHeadSigner signer;

    /** @param interval how often the head of the audit log is anchored, while the log grows */
    AuditAnchorer(
            RestoreState restoreState,
            TransactionTemplate transactions,
            Clock clock,
            @Value("${pqtrust.ca.audit-anchor-interval:60s}") Duration interval,
            AuditHeadStore heads,
            AuditHeadSigner signer) {
        super("audit-anchorer", Duration.ofSeconds(1));
        this.restoreState = restoreState;
        this.transactions = transactions;
        this.clock = clock;
        this.interval = interval;
        this.heads = heads;
        this.signer = signer;
    }

    @Override
    protected boolean step() {
        Instant now = clock.instant();
        transactions.executeWithoutResult(_ -> heads.claimIfDue(now, interval)
                .filter(_ -> !restoreState.isPaused(CallContext.internal()))
                .ifPresent(last -> signer.signAfter(last, now)));
        return false;
    }
}
