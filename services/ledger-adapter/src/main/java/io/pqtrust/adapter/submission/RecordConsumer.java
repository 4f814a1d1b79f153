package io.pqtrust.adapter.submission;

import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.api.event.v1.RecordEvent;
import io.pqtrust.kit.messaging.Subscription;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Consumes the {@code records} topic into the queue of pending records. */
@Component
final class RecordConsumer extends Subscription<RecordEvent> {
    private static final Logger LOG = LoggerFactory.getLogger(RecordConsumer.class);

    private final Ledgers ledgers;
    private final SubmissionWorkers workers;
    private final RecordTraces traces;
    private final BarrierResponder.Responders responders;
    private final Set<String> unknown = new HashSet<>();

    RecordConsumer(
            Topics topics,
            TransactionTemplate transactions,
            Ledgers ledgers,
            SubmissionWorkers workers,
            RecordTraces traces,
            BarrierResponder.Responders responders) {
        super(topics, Topic.RECORDS, RecordEvent.parser(), transactions);
        this.ledgers = ledgers;
        this.workers = workers;
        this.traces = traces;
        this.responders = responders;
    }

    /** A record for a channel that this adapter lacks is not lost: its outbox keeps sending it. */
    @Override
    protected void handle(RecordEvent event) {
        Optional<Ledger> ledger = ledgers.find(event.getChannel());
        if (!event.getInquiry().isEmpty()) {
            ledger.map(responders::of).ifPresent(responder -> responder.add(event.getInquiry()));
        } else if (ledger.isPresent()) {
            workers.add(ledger.get(), event.getRecord(), event.getUrgent());
            traces.keep(ledger.get().channel(), event.getRecord(), traceparent(event));
        } else if (unknown.add(event.getChannel())) {
            LOG.warn(
                    "Records for channel {} stay in their outbox until it is in this adapter's PQTRUST_CHANNELS",
                    event.getChannel());
        }
    }
}
