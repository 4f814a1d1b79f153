package io.pqtrust.adapter.submission;

import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.kit.Worker;
import io.pqtrust.pki.record.Records;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Submits one contract's pending records to one channel, several transactions at a time. A record stays pending until
 * it has a verdict, and no database connection is held while waiting for the ledger. Urgent records go first, in
 * transactions of their own, and do not wait for the other transactions to commit.
 */
final class SubmissionWorker extends Worker {
    private static final Logger LOG = LoggerFactory.getLogger(SubmissionWorker.class);

    private final Ledger ledger;
    private final String contract;
    private final BatchSettings settings;
    private final PendingRecords pending;
    private final BatchSubmitter submitter;
    private final VerdictHandler verdicts;
    private final SubmissionLease lease;
    private final InFlightBatches inFlight = new InFlightBatches(this::wake);
    private final Backoff backoff = new Backoff();
    private final AdaptiveBatchSize batchSize = new AdaptiveBatchSize();
    private boolean lingered;

    SubmissionWorker(
            Ledger ledger,
            String contract,
            BatchSettings settings,
            PendingRecords pending,
            BatchSubmitter submitter,
            VerdictHandler verdicts,
            SubmissionLease lease) {
        super(ledger.channel() + "-" + contract + "-submitter", Duration.ofMillis(200));
        this.ledger = ledger;
        this.contract = contract;
        this.settings = settings;
        this.pending = pending;
        this.submitter = submitter;
        this.verdicts = verdicts;
        this.lease = lease;
    }

    /** Why transactions keep failing, if they do. */
    Optional<String> problem() {
        return failure().or(backoff::persistentCause);
    }

    @Override
    protected boolean step() {
        if (backoff.isPausing()) {
            return false;
        }
        if (!lease.acquire()) {
            backoff.reset();
            return false;
        }
        // Taken before the query, so that a batch that commits in between only delays the records that depend on it.
        InFlightBatches.Snapshot running = inFlight.snapshot();
        if (backoff.isFailing() && !running.isEmpty()) {
            return false;
        }
        boolean idle = running.isEmpty();
        for (boolean urgent : List.of(true, false)) {
            if (running.count(urgent) < settings.inFlight()) {
                List<LedgerRecord> due = pending.due(ledger.channel(), contract, urgent, running.recordIds());
                if (dispatch(due, urgent, running)) {
                    return true;
                }
                idle &= due.isEmpty();
            }
        }
        if (idle) {
            backoff.reset();
        }
        return false;
    }

    @Override
    protected void release() {
        if (!isRunning()) {
            inFlight.interrupt();
        }
        lease.release();
    }

    /** Starts a batch, after lingering once for more records if it is not full. Returns false if no record is ready. */
    private boolean dispatch(List<LedgerRecord> due, boolean urgent, InFlightBatches.Snapshot running) {
        List<LedgerRecord> batch = settings.fitting(ReadWriteSet.ready(due, running.writes()).stream()
                .limit(batchSize.limit())
                .toList());
        if (batch.isEmpty()) {
            return false;
        }
        boolean full = batch.size() == settings.records() || batch.size() < due.size();
        lingered = !full && !lingered;
        if (lingered) {
            LockSupport.parkNanos(settings.delay().toNanos());
        } else {
            inFlight.start(batch, urgent, () -> submit(batch));
        }
        return true;
    }

    private void submit(List<LedgerRecord> batch) {
        try {
            verdicts.settle(ledger.channel(), submitter.deliver(ledger, contract, batch));
            batchSize.succeeded();
            if (backoff.isFailing()) {
                LOG.info("{} on {} takes records again", contract, ledger.channel());
                backoff.reset();
            }
        } catch (RuntimeException e) {
            if (isRunning()) {
                failed(batch, e);
            }
        }
    }

    private void failed(List<LedgerRecord> batch, RuntimeException failure) {
        if (backoff.isFailing()) {
            batchSize.failed(batch.size(), batch.size() == 1 && setAsideIfAtFault(batch.getFirst(), failure));
        } else {
            LOG.warn("Records for {} on {} wait, and are tried again", contract, ledger.channel(), failure);
        }
        backoff.failed(String.valueOf(failure.getMessage()));
        // Another replica may be able to reach its peers.
        if (failure instanceof LedgerException) {
            lease.release();
        }
    }

    /** If the peers endorse an empty batch but not this record, the record is the cause, and must not block the others. */
    private boolean setAsideIfAtFault(LedgerRecord record, RuntimeException failure) {
        if (!(failure instanceof LedgerException cause) || cause.stage() != LedgerException.Stage.ENDORSE) {
            return false;
        }
        try {
            ledger.endorse(
                    contract,
                    Contract.SUBMIT,
                    List.of(Batch.getDefaultInstance().toByteString()));
            pending.setAside(ledger.channel(), record);
            LOG.warn(
                    "Record {} fails on {} by itself, and is set aside for now",
                    Records.hex(Records.id(record)),
                    ledger.channel());
            return true;
        } catch (RuntimeException e) {
            LOG.debug("The failure on {} is not caused by one record", ledger.channel(), e);
            return false;
        }
    }
}
