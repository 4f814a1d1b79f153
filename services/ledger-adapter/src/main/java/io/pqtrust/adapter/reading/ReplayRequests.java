package io.pqtrust.adapter.reading;

import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.api.event.v1.ReplayEvent;
import io.pqtrust.kit.messaging.Subscription;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Consumes the services' requests to replay committed events that they missed. */
@Component
final class ReplayRequests extends Subscription<ReplayEvent> {
    private final Ledgers ledgers;
    private final LedgerIndex index;
    private final Replayer.Replayers replayers;

    ReplayRequests(
            Topics topics,
            TransactionTemplate transactions,
            Ledgers ledgers,
            LedgerIndex index,
            Replayer.Replayers replayers) {
        super(topics, Topic.REPLAYS, ReplayEvent.parser(), transactions);
        this.ledgers = ledgers;
        this.index = index;
        this.replayers = replayers;
    }

    @Override
    protected void handle(ReplayEvent request) {
        // A service whose position is from the local ledger needs Fabric's records from the start.
        long position = request.getLocal() == index.isLocal() ? request.getPosition() : 1;
        ledgers.find(request.getChannel()).map(replayers::of).ifPresent(replayer -> replayer.request(position));
    }
}
