package io.pqtrust.kit.outbox;

import com.google.protobuf.ByteString;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** What became of each record that a service cares about. */
@Component
public final class Anchors {
    private final JdbcClient jdbc;

    Anchors(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** A record of which nothing has been heard is pending. */
    public Anchor of(ByteString recordId) {
        return jdbc.sql(
                        "SELECT channel, tx_id, block, reason FROM kit.anchors WHERE record_id = ? ORDER BY tx_id IS NULL, channel LIMIT 1")
                .param(recordId.toByteArray())
                .query((row, index) -> row.getString("tx_id") == null
                        ? Anchor.newBuilder()
                                .setState(AnchorState.ANCHOR_STATE_REJECTED)
                                .setReason(row.getString("reason"))
                        : Anchor.newBuilder()
                                .setState(AnchorState.ANCHOR_STATE_ANCHORED)
                                .setChannel(row.getString("channel"))
                                .setTxId(row.getString("tx_id"))
                                .setBlock(row.getLong("block")))
                .optional()
                .orElseGet(() -> Anchor.newBuilder().setState(AnchorState.ANCHOR_STATE_PENDING))
                .build();
    }

    /** Keeps the event's outcome. Being on the ledger overrides a rejection, and nothing overrides that. */
    public void keep(CommittedEvent event) {
        boolean placed = event.hasPlacement();
        jdbc.sql("""
                        INSERT INTO kit.anchors (record_id, channel, tx_id, block, reason) VALUES (?, ?, ?, ?, ?)
                        ON CONFLICT (record_id, channel) DO UPDATE
                        SET tx_id = excluded.tx_id, block = excluded.block, reason = excluded.reason
                        WHERE anchors.tx_id IS NULL""")
                .params(event.getOutcome().getRecordId().toByteArray(), event.getChannel())
                .param(placed ? event.getPlacement().getTxId() : null)
                .param(placed ? event.getPlacement().getBlock() : null)
                .param(placed ? null : event.getOutcome().getReason())
                .update();
    }
}
