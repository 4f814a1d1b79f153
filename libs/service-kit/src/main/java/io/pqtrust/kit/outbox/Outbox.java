package io.pqtrust.kit.outbox;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.RecordEvent;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.database.Wakeups;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.kit.telemetry.Traceparent;
import io.pqtrust.pki.record.Records;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Records on their way to the ledger, with a row for each channel. A row commits with the change that it announces, and
 * stays until its channel has settled it.
 */
@Component
public final class Outbox {
    private final OutboxStore store;
    private final OutboxRelay relay;
    private final Channels channels;
    private final OutboxMeters meters;
    private final Wakeups wakeups;

    Outbox(OutboxStore store, OutboxRelay relay, Channels channels, OutboxMeters meters, Wakeups wakeups) {
        this.wakeups = wakeups;
        this.store = store;
        this.relay = relay;
        this.channels = channels;
        this.meters = meters;
    }

    /** Returns the record's id, by which {@link Anchors} follows it. */
    public ByteString add(LedgerRecord record, CallContext call) {
        return insert(record, false, null, call);
    }

    /** The same for a record that must not wait behind a backlog: a status, or what a status depends on. */
    public ByteString addUrgent(LedgerRecord record, CallContext call) {
        return insert(record, true, null, call);
    }

    /** Makes a record urgent if it still waits, and queues it as if it had been added now. */
    public void expedite(ByteString recordId, CallContext call) {
        store.expedite(recordId, call);
        GroupCommit.afterCommit(call, () -> channels.all().forEach(channel -> relay.stored(channel, true)));
    }

    /** Adds an urgent record that supersedes the waiting one of its series, as a heartbeat does. */
    public void replace(String series, LedgerRecord record) {
        store.deleteSeries(series);
        insert(record, true, series, CallContext.internal());
    }

    /** Drops the rows that one channel's events answer, and returns the ids of those records whose anchors are kept. */
    Set<ByteString> settle(String channel, List<CommittedEvent> events) {
        Map<ByteString, CommittedEvent> answers = new HashMap<>();
        events.forEach(event -> answers.putIfAbsent(event.getOutcome().getRecordId(), event));
        Set<ByteString> kept = new HashSet<>();
        List<OutboxStore.Settled> rows = store.settle(channel, answers.keySet());
        for (OutboxStore.Settled row : rows) {
            meters.settled(requireNonNull(answers.get(row.recordId())), row.added(), row.traceparent());
            if (!row.inSeries()) {
                kept.add(row.recordId());
            }
        }
        if (!rows.isEmpty()) {
            wakeups.wake(List.of(OutboxRelay.ROOM));
        }
        return kept;
    }

    private ByteString insert(LedgerRecord record, boolean urgent, @Nullable String series, CallContext call) {
        Records.requireFits(record);
        ByteString id = Records.id(record);
        byte[] encoded = record.toByteArray();
        for (String channel : channels.all()) {
            var event = RecordEvent.newBuilder()
                    .setRecord(record)
                    .setChannel(channel)
                    .setUrgent(urgent);
            var row = new OutboxStore.Claimed(id, event.build(), Traceparent.current());
            boolean claimed = !urgent && relay.takeCredit(channel, encoded.length);
            store.insert(row, encoded, claimed, series, call);
            GroupCommit.afterCommit(call, claimed ? () -> relay.send(row) : () -> relay.stored(channel, urgent));
        }
        meters.added(record);
        return id;
    }
}
