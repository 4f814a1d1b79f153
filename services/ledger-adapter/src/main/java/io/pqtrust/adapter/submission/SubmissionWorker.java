package io.pqtrust.adapter.submission;

import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.pki.record.Records;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Submits one contract's records to one channel, several transactions at a time. A stored record stays until it has a
 * verdict, and no database connection is held while waiting for the ledger. Urgent records go first, in transactions of
 * their own, and do not wait for the other transactions to commit.
 */
final class SubmissionWorker extends Worker {
    private static final Logger LOG = LoggerFactory.getLogger(SubmissionWorker.class);

    /** How often an idle worker looks for records that a dead replica has left. A lease lasts as long. */
    private static final Duration SWEEP = Duration.ofSeconds(4);

    /** A Fabric transaction takes about 5 KB of a block whatever it holds, which is little beside this many records. */
    private static final int WORTH_A_TRANSACTION = 16;

    private final Ledger ledger;
    private final String contract;
    private final BatchSettings settings;
    private final PendingRecords pending;
    private final BatchSubmitter submitter;
    private final VerdictHandler verdicts;
    private final SubmissionLease lease;
    private final InFlightBatches inFlight = new InFlightBatches(this::ended);
    private final Backoff backoff = new Backoff();
    private final AdaptiveBatchSize batchSize = new AdaptiveBatchSize();

    /** Counts the changes to the stored records that this replica has made or heard of. */
    private final AtomicLong changes = new AtomicLong();

    /** That count when the worker last found no stored record due. While they are equal, there is no backlog. */
    private volatile long drainedAt = -1;

    private volatile long lastStored = System.nanoTime() - SWEEP.toNanos();
    private long othersCalledFor = lastStored;
    private long nextLook = System.nanoTime();
    private long lastStarted = System.nanoTime();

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
        lease.whenCalled(this::changed);
    }

    /** Why transactions keep failing, if they do. */
    Optional<String> problem() {
        return failure().or(backoff::persistentCause);
    }

    /** Queues records, in the caller's transaction if it has one. */
    void store(List<PendingRecord> records, boolean urgent) {
        pending.add(ledger.channel(), contract, records, urgent);
        GroupCommit.afterCommit(CallContext.internal(), () -> {
            lastStored = System.nanoTime();
            changed();
        });
    }

    /**
     * Submits records without storing them, if they make one batch that can start at once and passes no backlog. The
     * caller answers for them until it has called {@link #storeUnlessSettled}.
     */
    Optional<InFlightBatch> trySubmit(List<PendingRecord> records, boolean urgent) {
        InFlightBatches.Snapshot running = inFlight.snapshot();
        boolean free =
                isRunning() && isDrained() && !backoff.isFailing() && running.count(urgent) < settings.inFlight();
        return free && nextBatch(records, running).size() == records.size()
                ? Optional.of(start(new InFlightBatch(records, urgent, false)))
                : Optional.empty();
    }

    void storeUnlessSettled(InFlightBatch batch) {
        batch.storeUnlessSettled(() -> store(batch.records(), batch.isUrgent()));
    }

    @Override
    protected boolean step() {
        if (backoff.isPausing() || (isDrained() && System.nanoTime() - nextLook < 0)) {
            return false;
        }
        long seen = changes.get();
        // Taken before the queries, so that a batch that commits in between only delays the records that depend on it.
        InFlightBatches.Snapshot running = inFlight.snapshot();
        Optional<Duration> wait = pending.untilDue(ledger.channel(), contract, running.recordIds());
        if (wait.map(Duration::isPositive).orElse(true)) {
            drainedAt = seen;
            rest(running, wait);
            return false;
        }
        drainedAt = -1;
        if (!lease.acquire()) {
            backoff.reset();
            long stored = lastStored;
            if (othersCalledFor != stored) {
                othersCalledFor = stored;
                lease.callOthers();
            }
            return false;
        }
        if (backoff.isFailing() && !running.isEmpty()) {
            return false;
        }
        return dispatch(true, running) || dispatch(false, running);
    }

    @Override
    protected void release() {
        if (!isRunning()) {
            inFlight.interrupt();
        }
        lease.release();
    }

    private void changed() {
        changes.incrementAndGet();
        wake();
    }

    private boolean isDrained() {
        return drainedAt == changes.get();
    }

    /** The lease stays while batches are in flight or records keep coming here. Otherwise it goes to where they arrive. */
    private void rest(InFlightBatches.Snapshot running, Optional<Duration> untilDue) {
        if (running.isEmpty()) {
            backoff.reset();
        }
        if (running.batches().stream().anyMatch(InFlightBatch::isStored)) {
            lease.acquire();
        } else if (System.nanoTime() - lastStored >= SubmissionLease.RENEWAL.toNanos()) {
            lease.release();
        }
        Duration longest = lease.isHeld() || untilDue.isPresent() ? SubmissionLease.RENEWAL : SWEEP;
        nextLook = System.nanoTime() + Math.min(untilDue.orElse(longest).toNanos(), longest.toNanos());
    }

    /** Starts a batch of stored records, and returns false if none can start. */
    private boolean dispatch(boolean urgent, InFlightBatches.Snapshot running) {
        if (running.count(urgent) >= settings.inFlight()) {
            return false;
        }
        List<PendingRecord> due = pending.due(ledger.channel(), contract, urgent, running.recordIds());
        List<PendingRecord> batch = nextBatch(due, running);
        if (batch.isEmpty() || (!urgent && running.count(false) > 0 && holdsBack(batch))) {
            return false;
        }
        if (!urgent) {
            lastStarted = System.nanoTime();
        }
        start(new InFlightBatch(batch, urgent, true));
        return true;
    }

    /** As in Nagle's algorithm, a small batch waits for the one in flight, but no longer than the delay. */
    private boolean holdsBack(List<PendingRecord> batch) {
        long left = lastStarted + settings.delay().toNanos() - System.nanoTime();
        boolean small = batch.size() < Math.min(WORTH_A_TRANSACTION, settings.records())
                && batch.stream()
                                .mapToLong(one -> one.record().getSerializedSize())
                                .sum()
                        < settings.bytes() / 2;
        if (small && left > 0) {
            CompletableFuture.delayedExecutor(left, TimeUnit.NANOSECONDS).execute(this::wake);
        }
        return small && left > 0;
    }

    private List<PendingRecord> nextBatch(List<PendingRecord> waiting, InFlightBatches.Snapshot running) {
        return settings.fitting(
                running.ready(waiting).stream().limit(batchSize.limit()).toList());
    }

    private InFlightBatch start(InFlightBatch batch) {
        inFlight.start(batch, () -> submit(batch));
        return batch;
    }

    private void submit(InFlightBatch batch) {
        try {
            List<PendingRecord> deferred =
                    verdicts.answer(ledger.channel(), submitter.deliver(ledger, contract, batch.records()));
            if (!deferred.isEmpty()) {
                storeUnlessSettled(batch);
                pending.defer(ledger.channel(), deferred);
            }
            if (batch.markSettled()) {
                Set<PendingRecord> kept = Set.copyOf(deferred);
                pending.remove(
                        ledger.channel(),
                        batch.records().stream()
                                .filter(one -> !kept.contains(one))
                                .toList());
            }
            batchSize.succeeded();
            if (backoff.isFailing()) {
                LOG.info("{} on {} takes records again", contract, ledger.channel());
                backoff.reset();
            }
        } catch (RuntimeException e) {
            if (isRunning()) {
                failed(batch.records(), e);
            }
        }
    }

    /** Stored records that the batch deferred, failed with or held back may be due now. */
    private void ended(InFlightBatch batch) {
        if (batch.isStored()) {
            changes.incrementAndGet();
        }
        if (!isDrained()) {
            wake();
        }
    }

    private void failed(List<PendingRecord> batch, RuntimeException failure) {
        if (backoff.isFailing()) {
            batchSize.failed(batch.size(), batch.size() == 1 && setAsideIfAtFault(batch.getFirst(), failure));
        } else {
            LOG.warn("Records for {} on {} wait, and are tried again", contract, ledger.channel(), failure);
        }
        backoff.failed(String.valueOf(failure.getMessage()));
        // Another replica may be able to reach its peers.
        if (failure instanceof LedgerException) {
            lease.release();
            lease.callOthers();
        }
    }

    /** If the peers endorse an empty batch but not this record, the record is the cause, and must not block the others. */
    private boolean setAsideIfAtFault(PendingRecord record, RuntimeException failure) {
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
                    Records.hex(record.id()),
                    ledger.channel());
            return true;
        } catch (RuntimeException e) {
            LOG.debug("The failure on {} is not caused by one record", ledger.channel(), e);
            return false;
        }
    }
}
