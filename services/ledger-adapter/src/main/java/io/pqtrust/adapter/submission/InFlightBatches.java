package io.pqtrust.adapter.submission;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The batches that have been submitted and have no verdict yet. Each runs on a virtual thread of its own. */
final class InFlightBatches {
    /** The batches at one moment. */
    record Snapshot(List<InFlightBatch> batches) {
        boolean isEmpty() {
            return batches.isEmpty();
        }

        long count(boolean urgent) {
            return batches.stream().filter(batch -> batch.isUrgent() == urgent).count();
        }

        Set<ByteString> recordIds() {
            return batches.stream()
                    .flatMap(batch -> batch.records().stream())
                    .map(PendingRecord::id)
                    .collect(Collectors.toSet());
        }

        /** Those of the waiting records that may run beside these batches. */
        List<PendingRecord> ready(List<PendingRecord> waiting) {
            if (batches.isEmpty() || waiting.isEmpty()) {
                return waiting;
            }
            Set<ByteString> running = recordIds();
            return ReadWriteSet.ready(
                    waiting.stream().filter(one -> !running.contains(one.id())).toList(),
                    batches.stream().flatMap(batch -> batch.writes().stream()).collect(Collectors.toSet()));
        }
    }

    private final Map<InFlightBatch, Thread> batches = new ConcurrentHashMap<>();
    private final Consumer<InFlightBatch> onFinish;

    /** @param onFinish runs each time that a batch has left this set */
    InFlightBatches(Consumer<InFlightBatch> onFinish) {
        this.onFinish = onFinish;
    }

    Snapshot snapshot() {
        return new Snapshot(List.copyOf(batches.keySet()));
    }

    void start(InFlightBatch batch, Runnable submission) {
        Thread thread = Thread.ofVirtual().unstarted(() -> {
            try {
                submission.run();
            } finally {
                batches.remove(batch);
                batch.end();
                onFinish.accept(batch);
            }
        });
        batches.put(batch, thread);
        thread.start();
    }

    void interrupt() {
        batches.values().forEach(Thread::interrupt);
    }
}
