package io.pqtrust.kex.projection;

import io.pqtrust.api.event.v1.RecordEvent;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.messaging.Subscription;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.pki.Problems;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Reads this organisation's CA directly from Kafka, so that its revocations take effect even while the ledger is down.
 */
@Component
final class OwnCaSubscription extends Subscription<RecordEvent> {
    private static final Logger LOG = LoggerFactory.getLogger(OwnCaSubscription.class);

    private final Directory directory;
    private final StatusApplier statuses;

    OwnCaSubscription(Topics topics, TransactionTemplate transactions, Directory directory, StatusApplier statuses) {
        super(topics, Topic.RECORDS, RecordEvent.parser(), transactions);
        this.directory = directory;
        this.statuses = statuses;
    }

    /** A record whose signer is not known yet is skipped, since it will arrive again from the ledger. */
    @Override
    protected void handle(RecordEvent event) {
        LedgerRecord record = event.getRecord();
        if (record.hasStatus() || record.hasHeartbeat()) {
            Problems.refusal(() -> statuses.apply(record, directory.current(CallContext.internal()), false))
                    .ifPresent(problem -> LOG.debug(
                            "Skipped a record, which will arrive again from the ledger: {}", problem.detail()));
        }
    }
}
