package io.pqtrust.adapter.submission;

import io.pqtrust.adapter.ledger.ChannelWorkers;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.adapter.reading.LedgerIndex;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.Extent;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;

/**
 * Answers a service's barrier request with the channel's position, once every record sent before the request is
 * committed and published. Requests are kept only in memory, since their senders repeat them.
 */
final class BarrierResponder extends Worker {
    private static final int MAX_INQUIRIES = 100;
    private static final long UNKNOWN = -1;

    /** What a barrier waits for: first the pending records up to an id, and then the blocks below a height. */
    private record Wait(long lastPending, long height) {}

    private final Ledger ledger;
    private final PendingRecords pending;
    private final LedgerIndex index;
    private final Topics topics;
    private final Map<String, Wait> inquiries = new ConcurrentHashMap<>();

    private BarrierResponder(Ledger ledger, PendingRecords pending, LedgerIndex index, Topics topics) {
        super(ledger.channel() + "-barriers", Duration.ofMillis(100));
        this.ledger = ledger;
        this.pending = pending;
        this.index = index;
        this.topics = topics;
    }

    @Component
    static final class Responders extends ChannelWorkers<BarrierResponder> {
        Responders(Ledgers ledgers, PendingRecords pending, LedgerIndex index, Topics topics) {
            super(ledgers, ledger -> new BarrierResponder(ledger, pending, index, topics));
        }
    }

    /** Registers a barrier, once each record that precedes it has its verdict or is stored. */
    void add(String inquiry) {
        if (inquiries.size() < MAX_INQUIRIES) {
            inquiries.putIfAbsent(inquiry, new Wait(pending.last(), UNKNOWN));
        }
        wake();
    }

    @Override
    protected boolean step() {
        inquiries.forEach((inquiry, wait) -> {
            if (wait.height() != UNKNOWN) {
                answerAt(inquiry, wait.height());
            } else if (!pending.anyUnderWay(ledger.channel(), wait.lastPending())) {
                // Check before reading the height, so that a record that commits in between is covered either way.
                pending.forEachOfCa(ledger.channel(), wait.lastPending(), this::announceDeferred);
                inquiries.put(inquiry, new Wait(wait.lastPending(), ledger.height()));
            }
        });
        return false;
    }

    private void announceDeferred(List<LedgerRecord> records) {
        topics.publish(
                Topic.COMMITTED,
                ledger.channel(),
                records.stream()
                        .map(record -> CommittedEvent.newBuilder()
                                .setChannel(ledger.channel())
                                .setDeferred(record)
                                .build())
                        .toList());
    }

    private void answerAt(String inquiry, long height) {
        LedgerIndex.Checkpoint read = index.checkpoint(ledger.channel());
        if (read.nextBlock() >= height) {
            var answer = CommittedEvent.newBuilder()
                    .setChannel(ledger.channel())
                    .setExtent(Extent.newBuilder()
                            .setInquiry(inquiry)
                            .setPosition(read.records())
                            .setLocal(index.isLocal()));
            topics.publish(Topic.COMMITTED, ledger.channel(), List.of(answer.build()));
            inquiries.remove(inquiry);
        }
    }
}
