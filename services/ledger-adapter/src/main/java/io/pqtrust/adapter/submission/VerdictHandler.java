package io.pqtrust.adapter.submission;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.reading.LedgerIndex;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Component;

/** Handles a batch's verdicts: notifies the senders, and keeps only the records that must be retried. */
@Component
final class VerdictHandler {
    private final PendingRecords pending;
    private final LedgerIndex index;
    private final Topics topics;

    VerdictHandler(PendingRecords pending, LedgerIndex index, Topics topics) {
        this.pending = pending;
        this.index = index;
        this.topics = topics;
    }

    void settle(String channel, List<BatchSubmitter.Result> batch) {
        List<CommittedEvent> answers = new ArrayList<>();
        List<ByteString> settled = new ArrayList<>();
        for (BatchSubmitter.Result result : batch) {
            Outcome outcome = result.outcome();
            switch (outcome.getVerdict()) {
                // The block reader publishes the committed event.
                case VERDICT_ACCEPTED -> {}
                // The sender missed the committed event, or the block reader has not published it yet.
                case VERDICT_DUPLICATE ->
                    index.announcement(channel, result.record()).ifPresent(answers::add);
                case VERDICT_REJECTED, VERDICT_SUPERSEDED ->
                    answers.add(CommittedEvent.newBuilder()
                            .setChannel(channel)
                            .setOutcome(outcome)
                            .build());
                case VERDICT_DEFERRED, VERDICT_UNSPECIFIED, UNRECOGNIZED -> {
                    pending.defer(channel, result.record());
                    continue;
                }
            }
            settled.add(outcome.getRecordId());
        }
        topics.publish(Topic.COMMITTED, channel, answers);
        pending.remove(channel, settled);
    }
}
