package io.pqtrust.kex.projection;

import io.pqtrust.api.event.v1.RecordEvent;
import io.pqtrust.kit.messaging.Subscription;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import java.util.List;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Reads this organisation's CA directly from Kafka, so that its revocations take effect even while the ledger is down.
 */
@Component
final class OwnCaSubscription extends Subscription<RecordEvent> {
    private final StatusApplier statuses;

    OwnCaSubscription(Topics topics, TransactionTemplate transactions, StatusApplier statuses) {
        super(topics, Topic.RECORDS, RecordEvent.parser(), transactions);
        this.statuses = statuses;
    }

    @Override
    protected void handle(RecordEvent event) {
        handleAll(List.of(event));
    }

    @Override
    protected void handleAll(List<RecordEvent> events) {
        statuses.applyOutOfOrder(
                events.stream()
                        .map(RecordEvent::getRecord)
                        .filter(StatusApplier::applies)
                        .toList(),
                false);
    }
}
