package io.pqtrust.ca.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.api.Json;
import io.pqtrust.ca.store.RestoreState;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.audit.AuditLog;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.LedgerBarrier;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Begins a comparison with the ledger whenever the database may be a copy, and ends it once {@link LedgerImporter} has seen all. */
@Component
final class Reconciler extends Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);
    private static final Duration ASK_AGAIN = Duration.ofSeconds(3);

    private final RestoreState restoreState;
    private final LedgerBarrier barrier;
    private final RestoreFindings findings;
    private final RestoreRepairs repairs;
    private final AuditLog log;
    private final TransactionTemplate transactions;
    private @Nullable UUID asked;
    private long askedAt;

    Reconciler(
            RestoreState restoreState,
            LedgerBarrier barrier,
            RestoreFindings findings,
            RestoreRepairs repairs,
            AuditLog log,
            TransactionTemplate transactions) {
        super("comparison", Duration.ofMillis(300));
        this.restoreState = restoreState;
        this.barrier = barrier;
        this.findings = findings;
        this.repairs = repairs;
        this.log = log;
        this.transactions = transactions;
    }

    @Override
    protected boolean step() {
        RestoreState.State state = restoreState.state(CallContext.internal());
        if (!state.isInDoubt()) {
            return false;
        }
        if (state.hasChanged() || barrier.awaited(state.comparisonId()).isEmpty()) {
            transactions.executeWithoutResult(_ -> advance(restoreState.lock()));
            return true;
        }
        if (!state.comparisonId().equals(asked) || System.nanoTime() - askedAt > ASK_AGAIN.toNanos()) {
            barrier.ask(state.comparisonId());
            asked = state.comparisonId();
            askedAt = System.nanoTime();
        }
        return false;
    }

    private void advance(RestoreState.State state) {
        if (state.hasChanged()) {
            begin(state);
        } else if (state.open() && barrier.awaited(state.comparisonId()).isEmpty()) {
            end();
        }
    }

    private void begin(RestoreState.State state) {
        restoreState.open(state);
        if (state.declared()) {
            findings.add(RestoreFindings.Kind.DECLARATION, "", 1);
        }
        LOG.info(
                "Comparing the database with the ledger, since {}",
                state.declared()
                        ? "PQTRUST_CA_RESTORE_ID is new"
                        : state.moved() ? "it has been restored, moved or promoted" : "its server has started again");
    }

    private void end() {
        if (findings.any()) {
            String report = new String(Json.print(repairs.make()), UTF_8);
            log.addOwn("Recover", report);
            LOG.warn("The database was restored from a backup, and has recovered: {}", report);
        } else {
            LOG.info("The database lacks nothing that is on the ledger");
        }
        restoreState.close();
    }
}
