package io.pqtrust.adapter.submission;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.kit.Worker;
import io.pqtrust.pki.record.Records;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Submits one contract's pending records to one channel, several transactions at a time. A record stays pending until
 * its verdict is in, and no database connection is held while the ledger is waited for. Urgent records go first, in
 * transactions of their own, and do not wait for the others' to land.
 */
final class SubmissionWorker extends Worker {
    private static final Logger LOG = LoggerFactory.getLogger(SubmissionWorker.class);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LAST_PAUSE = Duration.ofSeconds(1);

    /** What all lanes work with. */
    record Parts(
            BatchSettings settings,
            PendingRecords pending,
            BatchSubmitter submitter,
            VerdictHandler verdictHandler,
            JdbcClient jdbc) {}

    private record Flight(boolean urgent, List<ByteString> recordIds, List<ReadWriteSet.Key> writes) {}

    /** The last of a run of failures, and the pause that follows it. */
    private record Setback(String cause, Duration pause, long until) {}

    private final Ledger ledger;
    private final String contract;
    private final Parts parts;
    private final SubmissionLease lease;
    private final Map<Thread, Flight> flights = new ConcurrentHashMap<>();
    private volatile @Nullable Setback setback;
    private boolean delayed;

    /** Halves while batches keep failing, and doubles as they succeed, so that one which is too much is split. */
    private volatile int room = Integer.MAX_VALUE;

    /** A lone record has failed through no fault of its own, so size was not the trouble, and a success restores all room. */
    private volatile boolean outage;

    SubmissionWorker(Ledger ledger, String contract, Parts parts) {
        super(ledger.channel() + "-" + contract + "-lane", Duration.ofMillis(200));
        this.ledger = ledger;
        this.contract = contract;
        this.parts = parts;
        this.lease = new SubmissionLease(parts.jdbc(), ledger.channel(), contract);
    }

    /** Why transactions keep failing, if they do. One or two failures are usual, as when a peer is a block behind. */
    Optional<String> problem() {
        return failure()
                .or(() -> Optional.ofNullable(setback)
                        .filter(last -> last.pause().compareTo(FIRST_PAUSE.multipliedBy(2)) > 0)
                        .map(Setback::cause));
    }

    @Override
    protected boolean step() {
        Setback last = setback;
        if (last != null && System.nanoTime() - last.until() < 0) {
            return false;
        }
        if (!lease.hold()) {
            setback = null;
            return false;
        }
        // Taken before the query: a flight that lands in between then only holds its dependants back a little longer.
        List<Flight> flying = List.copyOf(flights.values());
        if (last != null && !flying.isEmpty()) {
            return false;
        }
        boolean idle = flying.isEmpty();
        for (boolean urgent : List.of(true, false)) {
            if (flying.stream().filter(flight -> flight.urgent() == urgent).count()
                    < parts.settings().inFlight()) {
                List<LedgerRecord> due = parts.pending()
                        .due(
                                ledger.channel(),
                                contract,
                                urgent,
                                flying.stream()
                                        .flatMap(flight -> flight.recordIds().stream())
                                        .toList());
                if (dispatch(due, urgent, flying)) {
                    return true;
                }
                idle &= due.isEmpty();
            }
        }
        if (idle) {
            setback = null;
        }
        return false;
    }

    /** Launches a batch of these, or first waits a moment for more. Returns false if none of them may go yet. */
    private boolean dispatch(List<LedgerRecord> due, boolean urgent, List<Flight> flying) {
        List<LedgerRecord> batch = parts.settings()
                .fitting(ReadWriteSet.ready(
                                due,
                                flying.stream()
                                        .flatMap(flight -> flight.writes().stream())
                                        .collect(Collectors.toSet()))
                        .stream()
                        .limit(room)
                        .toList());
        if (batch.isEmpty()) {
            return false;
        }
        boolean full = batch.size() == parts.settings().records() || batch.size() < due.size();
        delayed = !full && !delayed;
        if (delayed) {
            LockSupport.parkNanos(parts.settings().delay().toNanos());
        } else {
            launch(batch, urgent);
        }
        return true;
    }

    @Override
    protected void release() {
        if (!isRunning()) {
            flights.keySet().forEach(Thread::interrupt);
        }
        lease.giveUp();
    }

    private void launch(List<LedgerRecord> batch, boolean urgent) {
        Thread thread = Thread.ofVirtual().unstarted(() -> fly(batch));
        flights.put(
                thread,
                new Flight(
                        urgent,
                        batch.stream().map(Records::id).toList(),
                        batch.stream()
                                .flatMap(record -> ReadWriteSet.of(record).writes().stream())
                                .toList()));
        thread.start();
    }

    private void fly(List<LedgerRecord> batch) {
        try {
            parts.verdictHandler().settle(ledger.channel(), parts.submitter().deliver(ledger, contract, batch));
            room = outage ? Integer.MAX_VALUE : (int) Math.min(2L * room, Integer.MAX_VALUE);
            outage = false;
            if (setback != null) {
                LOG.info("{} on {} takes records again", contract, ledger.channel());
                setback = null;
            }
        } catch (RuntimeException e) {
            if (isRunning()) {
                if (setback != null) {
                    narrow(batch, e);
                }
                pauseAfter(e);
            }
        } finally {
            flights.remove(Thread.currentThread());
            wake();
        }
    }

    /** A lone record that cannot be endorsed, by peers that endorse an empty batch, goes behind the others. */
    private void narrow(List<LedgerRecord> batch, RuntimeException failure) {
        room = Math.max(1, batch.size() / 2);
        outage = batch.size() == 1;
        if (batch.size() == 1
                && failure instanceof LedgerException cause
                && cause.stage() == LedgerException.Stage.ENDORSE) {
            try {
                ledger.endorse(
                        contract,
                        Contract.SUBMIT,
                        List.of(Batch.getDefaultInstance().toByteString()));
                outage = false;
                parts.pending().setAside(ledger.channel(), batch.getFirst());
                LOG.warn(
                        "Record {} fails on {} by itself, and is set aside for now",
                        Records.hex(Records.id(batch.getFirst())),
                        ledger.channel());
            } catch (RuntimeException e) {
                LOG.debug("The failure on {} is not one record's", ledger.channel(), e);
            }
        }
    }

    private void pauseAfter(RuntimeException failure) {
        Setback last = setback;
        if (last == null) {
            LOG.warn("Records for {} on {} wait, and are tried again", contract, ledger.channel(), failure);
        }
        Duration pause = last == null
                ? FIRST_PAUSE
                : Collections.min(List.of(last.pause().multipliedBy(2), LAST_PAUSE));
        setback = new Setback(String.valueOf(failure.getMessage()), pause, System.nanoTime() + pause.toNanos());
        // Another replica may have better luck with its peers.
        if (failure instanceof LedgerException) {
            lease.giveUp();
        }
    }
}
