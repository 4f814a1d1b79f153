package io.pqtrust.adapter.submission;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerSettings;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.api.event.v1.RecordEvent;
import io.pqtrust.kit.messaging.Subscription;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.pki.record.Records;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionOperations;

/**
 * Consumes the {@code records} topic. Before the offset moves, each record has its verdict or is stored as pending. The
 * local ledger usually commits so soon that nothing is stored, and what arrives meanwhile becomes the next batch.
 */
@Component
final class RecordConsumer extends Subscription<RecordEvent> {
    private static final Logger LOG = LoggerFactory.getLogger(RecordConsumer.class);

    /** The longest that a slow batch holds up the topic, with the other channels' records and the urgent ones in it. */
    private static final Duration PATIENCE = Duration.ofMillis(200);

    /** What the records of one batch have in common. */
    private record Route(SubmissionWorker worker, boolean urgent) {}

    private final Ledgers ledgers;
    private final SubmissionWorkers workers;
    private final BarrierResponder.Responders responders;
    private final boolean local;
    private final Set<String> unknown = new HashSet<>();

    RecordConsumer(
            Topics topics,
            Ledgers ledgers,
            LedgerSettings settings,
            SubmissionWorkers workers,
            BarrierResponder.Responders responders) {
        super(topics, Topic.RECORDS, RecordEvent.parser(), TransactionOperations.withoutTransaction());
        this.ledgers = ledgers;
        this.workers = workers;
        this.responders = responders;
        local = settings.kind() == LedgerSettings.Kind.LOCAL;
    }

    @Override
    protected void handle(RecordEvent event) {
        handleAll(List.of(event));
    }

    @Override
    protected void handleAll(List<RecordEvent> events) {
        Map<Route, Map<ByteString, PendingRecord>> batches = new LinkedHashMap<>();
        for (boolean urgent : List.of(true, false)) {
            for (RecordEvent event : events) {
                if (event.getUrgent() == urgent && event.getInquiry().isEmpty()) {
                    ledgerOf(event).ifPresent(ledger -> {
                        var pending =
                                new PendingRecord(Records.id(event.getRecord()), event.getRecord(), traceparent(event));
                        batches.computeIfAbsent(
                                        new Route(workers.of(ledger, event.getRecord()), urgent),
                                        _ -> new LinkedHashMap<>())
                                .putIfAbsent(pending.id(), pending);
                    });
                }
            }
        }
        submitOrStore(batches);
        for (RecordEvent event : events) {
            if (!event.getInquiry().isEmpty()) {
                ledgers.find(event.getChannel())
                        .map(responders::of)
                        .ifPresent(responder -> responder.add(event.getInquiry()));
            }
        }
    }

    private void submitOrStore(Map<Route, Map<ByteString, PendingRecord>> batches) {
        Map<InFlightBatch, SubmissionWorker> submitted = new LinkedHashMap<>();
        batches.forEach((route, byId) -> {
            List<PendingRecord> records = List.copyOf(byId.values());
            Optional<InFlightBatch> batch =
                    local ? route.worker().trySubmit(records, route.urgent()) : Optional.empty();
            batch.ifPresentOrElse(
                    started -> submitted.put(started, route.worker()),
                    () -> route.worker().store(records, route.urgent()));
        });
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        submitted.forEach((batch, worker) -> {
            batch.awaitEnd(deadline);
            worker.storeUnlessSettled(batch);
        });
    }

    /** A record for a channel that this adapter lacks is not lost: its outbox keeps sending it. */
    private Optional<Ledger> ledgerOf(RecordEvent event) {
        Optional<Ledger> ledger = ledgers.find(event.getChannel());
        if (ledger.isEmpty() && unknown.add(event.getChannel())) {
            LOG.warn(
                    "Records for channel {} stay in their outbox until it is in this adapter's PQTRUST_CHANNELS",
                    event.getChannel());
        }
        return ledger;
    }
}
