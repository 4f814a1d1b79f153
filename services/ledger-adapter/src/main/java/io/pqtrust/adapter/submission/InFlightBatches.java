package io.pqtrust.adapter.submission;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.pki.record.Records;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The batches that have been submitted and have no verdict yet. Each runs on a virtual thread of its own. */
final class InFlightBatches {
    private record Batch(boolean urgent, List<ByteString> recordIds, List<ReadWriteSet.Key> writes) {}

    /** The batches at one moment. */
    record Snapshot(List<Batch> batches) {
        boolean isEmpty() {
            return batches.isEmpty();
        }

        long count(boolean urgent) {
            return batches.stream().filter(batch -> batch.urgent() == urgent).count();
        }

        List<ByteString> recordIds() {
            return batches.stream().flatMap(batch -> batch.recordIds().stream()).toList();
        }

        Set<ReadWriteSet.Key> writes() {
            return batches.stream().flatMap(batch -> batch.writes().stream()).collect(Collectors.toSet());
        }
    }

    private final Map<Thread, Batch> batches = new ConcurrentHashMap<>();
    private final Runnable onFinish;

    /** @param onFinish runs each time that a batch has left this set */
    InFlightBatches(Runnable onFinish) {
        this.onFinish = onFinish;
    }

    Snapshot snapshot() {
        return new Snapshot(List.copyOf(batches.values()));
    }

    void start(List<LedgerRecord> records, boolean urgent, Runnable submission) {
        Thread thread = Thread.ofVirtual().unstarted(() -> {
            try {
                submission.run();
            } finally {
                batches.remove(Thread.currentThread());
                onFinish.run();
            }
        });
        batches.put(
                thread,
                new Batch(
                        urgent,
                        records.stream().map(Records::id).toList(),
                        records.stream()
                                .flatMap(record -> ReadWriteSet.of(record).writes().stream())
                                .toList()));
        thread.start();
    }

    void interrupt() {
        batches.keySet().forEach(Thread::interrupt);
    }
}
