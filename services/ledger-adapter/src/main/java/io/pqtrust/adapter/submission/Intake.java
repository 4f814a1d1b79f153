package io.pqtrust.adapter.submission;

import io.pqtrust.api.event.v1.RecordEvent;
import io.pqtrust.kit.messaging.Subscription;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import java.util.List;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Takes records off Kafka. */
@Component
final class Intake extends Subscription<RecordEvent> {
    private final PendingRecords pending;
    private final List<Submitter> submitters;

    Intake(Topics topics, TransactionTemplate transactions, PendingRecords pending, List<Submitter> submitters) {
        super(topics, Topic.RECORDS, RecordEvent.parser(), transactions);
        this.pending = pending;
        this.submitters = submitters;
    }

    @Override
    protected void handle(RecordEvent event) {
        pending.add(event.getRecord());
        submitters.forEach(Submitter::wake);
    }
}
