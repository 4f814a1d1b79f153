package io.pqtrust.adapter.submission;

import static org.awaitility.Awaitility.await;

import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.TestService;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Hands records to a worker as one poll of the topic does, however slow the machine is. */
public final class Polls {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    private Polls() {}

    public static void submit(TestService service, Ledger ledger, List<LedgerRecord> records) {
        SubmissionWorker worker = worker(service, ledger, records);
        InFlightBatch batch = await().atMost(TIMEOUT)
                .until(() -> worker.trySubmit(pending(records), false), Optional::isPresent)
                .orElseThrow();
        batch.awaitEnd(System.nanoTime() + TIMEOUT.toNanos());
        worker.storeUnlessSettled(batch);
    }

    public static void store(TestService service, Ledger ledger, List<LedgerRecord> records) {
        worker(service, ledger, records).store(pending(records), false);
    }

    static List<PendingRecord> pending(List<LedgerRecord> records) {
        return records.stream().map(PendingRecord::of).toList();
    }

    private static SubmissionWorker worker(TestService service, Ledger ledger, List<LedgerRecord> records) {
        return service.bean(SubmissionWorkers.class).of(ledger, records.getFirst());
    }
}
