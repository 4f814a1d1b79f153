package io.pqtrust.kit.outbox;

import com.google.protobuf.ByteString;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.api.v1.ChannelAnchor;
import io.pqtrust.kit.messaging.Channels;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** What became of each record that a service cares about, on each channel. */
@Component
public final class Anchors {
    private final JdbcClient jdbc;
    private final Channels channels;

    Anchors(JdbcClient jdbc, Channels channels) {
        this.jdbc = jdbc;
        this.channels = channels;
    }

    /** A record of which nothing has been heard is pending. Where several channels hold it, the first speaks for all. */
    public Anchor of(ByteString recordId) {
        Map<String, ChannelAnchor> states = unheard();
        jdbc.sql("SELECT channel, tx_id, block, reason FROM kit.anchors WHERE record_id = ? ORDER BY channel")
                .param(recordId.toByteArray())
                .query(row -> {
                    states.put(row.getString("channel"), read(row));
                });
        return overall(List.copyOf(states.values()));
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
    void keepAll(String channel, List<CommittedEvent> events) {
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
    }

    /** The ids of those events' records that have an anchor on any channel. */
    Set<ByteString> known(List<CommittedEvent> events) {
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
