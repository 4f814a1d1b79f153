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

/** Acts on a batch's verdicts: answers the senders, and keeps only what must be tried again. */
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
        for (BatchSubmitter.Result judged : batch) {
            Outcome outcome = judged.outcome();
            switch (outcome.getVerdict()) {
                // The block reader announces it.
                case VERDICT_ACCEPTED -> {}
                // Its sender has missed the announcement, or the block reader has yet to make it.
                case VERDICT_DUPLICATE ->
                    index.announcement(channel, judged.record()).ifPresent(answers::add);
                case VERDICT_REJECTED, VERDICT_SUPERSEDED ->
                    answers.add(CommittedEvent.newBuilder()
                            .setChannel(channel)
                            .setOutcome(outcome)
                            .build());
                case VERDICT_DEFERRED, VERDICT_UNSPECIFIED, UNRECOGNIZED -> {
                    pending.defer(channel, judged.record());
                    continue;
                }
            }
            settled.add(outcome.getRecordId());
        }
        topics.publish(Topic.COMMITTED, channel, answers);
        pending.remove(channel, settled);
    }
}
