package io.pqtrust.adapter.submission;

import io.pqtrust.adapter.reading.LedgerIndex;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Component;

/** Tells the senders what became of the records that no new block will announce. */
@Component
final class VerdictHandler {
    private final LedgerIndex index;
    private final Topics topics;

    VerdictHandler(LedgerIndex index, Topics topics) {
        this.index = index;
        this.topics = topics;
    }

    /** Returns the records that have no final verdict, and must be tried again. */
    List<PendingRecord> answer(String channel, List<BatchSubmitter.Result> batch) {
        List<CommittedEvent> answers = new ArrayList<>();
        List<LedgerRecord> duplicates = new ArrayList<>();
        List<PendingRecord> deferred = new ArrayList<>();
        for (BatchSubmitter.Result result : batch) {
            switch (result.outcome().getVerdict()) {
                // The block reader publishes the committed event.
                case VERDICT_ACCEPTED -> {}
                // The sender missed the committed event, or the block reader has not published it yet.
                case VERDICT_DUPLICATE -> duplicates.add(result.pending().record());
                case VERDICT_REJECTED, VERDICT_SUPERSEDED ->
                    answers.add(CommittedEvent.newBuilder()
                            .setChannel(channel)
                            .setOutcome(result.outcome())
                            .build());
                case VERDICT_DEFERRED, VERDICT_UNSPECIFIED, UNRECOGNIZED -> deferred.add(result.pending());
            }
        }
        answers.addAll(index.announced(channel, duplicates));
        topics.publish(Topic.COMMITTED, channel, answers);
        return deferred;
    }
}
