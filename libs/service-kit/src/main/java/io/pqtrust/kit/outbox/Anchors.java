package io.pqtrust.kit.outbox;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.api.v1.ChannelAnchor;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.BatchLoader;
import io.pqtrust.kit.database.Wakeups;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.pki.record.Records;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** What became of each record that a service cares about, on each channel. */
@Component
public final class Anchors {
    private final JdbcClient jdbc;
    private final Channels channels;
    private final Wakeups wakeups;
    private final BatchLoader<ByteString, List<ChannelAnchor>> heard = new BatchLoader<>(this::readAll);

    Anchors(JdbcClient jdbc, Channels channels, Wakeups wakeups) {
        this.jdbc = jdbc;
        this.channels = channels;
        this.wakeups = wakeups;
    }

    /** The key of {@link Wakeups} that is woken when a channel answers for this record. */
    public static String wakeKey(ByteString recordId) {
        return Records.hex(recordId);
    }

    /** A record of which nothing has been heard is pending. Where several channels hold it, the first speaks for all. */
    public Anchor of(ByteString recordId) {
        Map<String, ChannelAnchor> states = unheard();
        heard.load(recordId).orElse(List.of()).forEach(state -> states.put(state.getChannel(), state));
        return overall(List.copyOf(states.values()));
    }

    /** The anchor once every channel has answered, or as it is at the limit. */
    public Anchor await(ByteString recordId, Duration limit, CallContext call) {
        return await(
                recordId,
                limit,
                call,
                anchor -> anchor.getChannelsList().stream()
                        .noneMatch(state -> state.getState() == AnchorState.ANCHOR_STATE_PENDING));
    }

    /**
     * Waits for a record that the call has just committed. A refusal would tell the caller that nothing was stored, so if
     * the token ends meanwhile, or too many calls wait already, the record is reported as pending.
     */
    public Anchor awaitCommitted(ByteString recordId, int waitMillis, CallContext call) {
        try {
            return await(recordId, Wakeups.limit(waitMillis), call);
        } catch (ProblemException cutShort) {
            return pending();
        }
    }

    /** The anchor once it is as wanted, or as it is at the limit. */
    public Anchor await(ByteString recordId, Duration limit, CallContext call, Predicate<Anchor> wanted) {
        var last = new AtomicReference<>(pending());
        var _ = wakeups.await(wakeKey(recordId), limit, call, () -> {
            last.set(of(recordId));
            return Optional.ofNullable(last.get()).filter(wanted);
        });
        return requireNonNull(last.get());
    }

    private Map<ByteString, List<ChannelAnchor>> readAll(Set<ByteString> recordIds) {
        Map<ByteString, List<ChannelAnchor>> found = new HashMap<>();
        jdbc.sql(
                        "SELECT record_id, channel, tx_id, block, reason FROM kit.anchors WHERE record_id = ANY (?) ORDER BY channel")
                .param(recordIds.stream().map(ByteString::toByteArray).toArray(byte[][]::new))
                .query(row -> {
                    found.computeIfAbsent(ByteString.copyFrom(row.getBytes("record_id")), _ -> new ArrayList<>())
                            .add(read(row));
                });
        return found;
    }

    /** That of a record which has only just entered the outbox. */
    public Anchor pending() {
        return overall(List.copyOf(unheard().values()));
    }

    private Map<String, ChannelAnchor> unheard() {
        Map<String, ChannelAnchor> states = new LinkedHashMap<>();
        for (String channel : channels.all()) {
            states.put(
                    channel,
                    ChannelAnchor.newBuilder()
                            .setChannel(channel)
                            .setState(AnchorState.ANCHOR_STATE_PENDING)
                            .build());
        }
        return states;
    }

    /** Keeps the event's outcome. Being on the ledger overrides a rejection, and only a move to Fabric overrides that. */
    public void keep(CommittedEvent event) {
        keepAll(event.getChannel(), List.of(event));
    }

    /** The same for one channel's events. A statement may change a row only once, so it picks among a record's. */
    public void keepAll(String channel, List<CommittedEvent> events) {
        if (events.isEmpty()) {
            return;
        }
        jdbc.sql("""
                        INSERT INTO kit.anchors (record_id, channel, tx_id, block, reason, local)
                        SELECT DISTINCT ON (id) id, :channel, CASE WHEN placed THEN tx END, CASE WHEN placed THEN block END,
                            CASE WHEN NOT placed THEN reason END, local
                        FROM unnest(:ids, :placed, :txs, :blocks, :reasons, :local) WITH ORDINALITY
                            AS event (id, placed, tx, block, reason, local, number)
                        ORDER BY id, placed DESC, local, number
                        ON CONFLICT (record_id, channel) DO UPDATE
                        SET tx_id = excluded.tx_id, block = excluded.block, reason = excluded.reason, local = excluded.local
                        WHERE anchors.tx_id IS NULL OR (anchors.local AND NOT excluded.local AND excluded.tx_id IS NOT NULL)""")
                .param("channel", channel)
                .param("ids", ids(events))
                .param(
                        "placed",
                        events.stream().map(CommittedEvent::hasPlacement).toArray(Boolean[]::new))
                .param(
                        "txs",
                        events.stream()
                                .map(event -> event.getPlacement().getTxId())
                                .toArray(String[]::new))
                .param(
                        "blocks",
                        events.stream()
                                .mapToLong(event -> event.getPlacement().getBlock())
                                .toArray())
                .param(
                        "reasons",
                        events.stream()
                                .map(event -> event.getOutcome().getReason())
                                .toArray(String[]::new))
                .param(
                        "local",
                        events.stream()
                                .map(event -> event.getPlacement().getLocal())
                                .toArray(Boolean[]::new))
                .update();
        wakeups.wake(events.stream()
                .map(event -> wakeKey(event.getOutcome().getRecordId()))
                .toList());
    }

    /** The ids of those events' records that have an anchor on any channel. */
    Set<ByteString> known(List<CommittedEvent> events) {
        if (events.isEmpty()) {
            return new HashSet<>();
        }
        return new HashSet<>(jdbc.sql("SELECT record_id FROM kit.anchors WHERE record_id = ANY (:ids)")
                .param("ids", ids(events))
                .query((row, index) -> ByteString.copyFrom(row.getBytes("record_id")))
                .list());
    }

    private static byte[][] ids(List<CommittedEvent> events) {
        return events.stream()
                .map(event -> event.getOutcome().getRecordId().toByteArray())
                .toArray(byte[][]::new);
    }

    private static ChannelAnchor read(ResultSet row) throws SQLException {
        var state = ChannelAnchor.newBuilder().setChannel(row.getString("channel"));
        String transaction = row.getString("tx_id");
        return transaction == null
                ? state.setState(AnchorState.ANCHOR_STATE_REJECTED)
                        .setReason(row.getString("reason"))
                        .build()
                : state.setState(AnchorState.ANCHOR_STATE_ANCHORED)
                        .setTxId(transaction)
                        .setBlock(row.getLong("block"))
                        .build();
    }

    private static Anchor overall(List<ChannelAnchor> states) {
        var anchor = Anchor.newBuilder().addAllChannels(states);
        for (ChannelAnchor state : states) {
            if (state.hasTxId()) {
                return anchor.setState(AnchorState.ANCHOR_STATE_ANCHORED)
                        .setChannel(state.getChannel())
                        .setTxId(state.getTxId())
                        .setBlock(state.getBlock())
                        .build();
            }
        }
        return states.stream().allMatch(ChannelAnchor::hasReason)
                ? anchor.setState(AnchorState.ANCHOR_STATE_REJECTED)
                        .setReason(states.getFirst().getReason())
                        .build()
                : anchor.setState(AnchorState.ANCHOR_STATE_PENDING).build();
    }
}
