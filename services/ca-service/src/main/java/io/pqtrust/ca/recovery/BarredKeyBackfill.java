package io.pqtrust.ca.recovery;

import io.pqtrust.ca.store.BarredKeys;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.RestoreState;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Looks for compromised keys that have no bar, at the start and from then on, and has {@link CompromiseRepairs} bar them. */
@Component
final class BarredKeyBackfill extends Worker implements InitializingBean {

    /** A replica of 0.1.0 may go on revoking during an upgrade. */
    private static final Duration LOOK_AGAIN = Duration.ofMinutes(1);

    private final BarredKeys barred;
    private final CertificateStore store;
    private final RestoreState restoreState;
    private final TransactionTemplate transactions;
    private final Clock clock;
    private final CompromiseRepairs repairs;
    private final RestoreFindings findings;
    private Instant lookedAt = Instant.EPOCH;

    BarredKeyBackfill(
            BarredKeys barred,
            CertificateStore store,
            RestoreState restoreState,
            TransactionTemplate transactions,
            Clock clock,
            CompromiseRepairs repairs,
            RestoreFindings findings) {
        super("missing bars", Duration.ofSeconds(5));
        this.barred = barred;
        this.store = store;
        this.restoreState = restoreState;
        this.transactions = transactions;
        this.clock = clock;
        this.repairs = repairs;
        this.findings = findings;
    }

    /** Runs before the first call is served. */
    @Override
    public void afterPropertiesSet() {
        barStored();
    }

    @Override
    protected boolean step() {
        if (Duration.between(lookedAt, clock.instant()).abs().compareTo(LOOK_AGAIN) > 0) {
            barStored();
        }
        return Boolean.TRUE.equals(transactions.execute(_ -> store.indexOldKeys()))
                || Boolean.TRUE.equals(transactions.execute(
                        _ -> !restoreState.isPaused(CallContext.internal()) && repairs.settleOne()));
    }

    /** Leaves what a recovery under way has found to that. */
    private void barStored() {
        for (Serial serial : barred.missing()) {
            transactions.executeWithoutResult(_ -> {
                barred.lock(CallContext.internal());
                if (!restoreState.isPaused(CallContext.internal())
                        || !findings.withRecoveredStatus().contains(serial)) {
                    repairs.bar(serial);
                }
            });
        }
        lookedAt = clock.instant();
    }
}
