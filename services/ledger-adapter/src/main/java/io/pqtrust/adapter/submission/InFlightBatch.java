package io.pqtrust.adapter.submission;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A batch that has been submitted. One that came straight from Kafka is stored as pending only if it is not settled in
 * time.
 */
final class InFlightBatch {
    private final List<PendingRecord> records;
    private final boolean urgent;
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean stored;
    private boolean settled;
    private volatile @Nullable List<ReadWriteSet.Key> writes;

    InFlightBatch(List<PendingRecord> records, boolean urgent, boolean stored) {
        this.records = records;
        this.urgent = urgent;
        this.stored = stored;
    }

    List<PendingRecord> records() {
        return records;
    }

    boolean isUrgent() {
        return urgent;
    }

    boolean isStored() {
        return stored;
    }

    /** Worked out only if another batch is to run beside this one. */
    List<ReadWriteSet.Key> writes() {
        List<ReadWriteSet.Key> known = writes;
        if (known == null) {
            known = records.stream()
                    .flatMap(pending -> ReadWriteSet.of(pending.record()).writes().stream())
                    .toList();
            writes = known;
        }
        return known;
    }

    synchronized void storeUnlessSettled(Runnable store) {
        if (!stored && !settled) {
            store.run();
            stored = true;
        }
    }

    /** Returns whether the records had been stored. If not, they never will be. */
    synchronized boolean markSettled() {
        settled = true;
        return stored;
    }

    void end() {
        ended.countDown();
    }

    /** Waits until the batch has been settled or has failed, at most until this time of {@link System#nanoTime}. */
    void awaitEnd(long deadline) {
        try {
            ended.await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
