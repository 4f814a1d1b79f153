package io.pqtrust.adapter.reading;

import com.google.protobuf.ByteString;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.LedgerSettings;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.Placement;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.StartupException;
import io.pqtrust.kit.database.DatabaseGauges;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.pki.record.Records;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** How far each channel has been read, and where each record was found. */
@Component
public final class LedgerIndex {
    /** The number of the next block to read, and of the records in those before it. */
    public record Checkpoint(long nextBlock, long records) {}

    static final RowMapper<Checkpoint> CHECKPOINT =
            (row, index) -> new Checkpoint(row.getLong("next_block"), row.getLong("records"));

    private final JdbcClient jdbc;
    private final boolean local;

    LedgerIndex(
            JdbcClient jdbc,
            LedgerSettings settings,
            Channels channels,
            LocalLedgerMove move,
            MeterRegistry meters,
            DatabaseGauges gauges) {
        this.jdbc = jdbc;
        this.local = settings.kind() == LedgerSettings.Kind.LOCAL;
        if (!local && settings.moveFromLocal()) {
            move.begin(channels.all(), this::switchToFabric);
        }
        for (String channel : channels.all()) {
            open(channel, settings.kind().name().toLowerCase(Locale.ROOT));
            gauges.of("pqtrust.ledger.height", () -> checkpoint(channel).nextBlock())
                    .description("The number of blocks that the adapter has read")
                    .tag("channel", channel)
                    .register(meters);
        }
    }

    public Checkpoint checkpoint(String channel) {
        return checkpoint(channel, "");
    }

    /** Where the record with this id is, if its block has been read. */
    public Optional<Placement> placement(String channel, ByteString recordId) {
        return jdbc.sql("SELECT placement FROM placements WHERE channel = ? AND record_id = ?")
                .params(channel, recordId.toByteArray())
                .query(Sql.message(Placement.parser()))
                .optional();
    }

    /** The event that announced this record, if its block has been read. */
    public Optional<CommittedEvent> announcement(String channel, LedgerRecord record) {
        return placement(channel, Records.id(record)).map(placement -> accepted(channel, record, placement));
    }

    /** The committed events for a block, given the number of records before it. */
    List<CommittedEvent> announcements(String channel, Block block, long before) {
        List<CommittedEvent> events = new ArrayList<>();
        for (Block.Transaction transaction : block.transactions()) {
            for (LedgerRecord record : transaction.accepted()) {
                events.add(accepted(
                        channel,
                        record,
                        Placement.newBuilder()
                                .setBlock(block.number())
                                .setTxId(transaction.id())
                                .setTime(Timestamps.of(transaction.time()))
                                .setPosition(before + events.size() + 1)
                                .setLocal(local)
                                .build()));
            }
        }
        return events;
    }

    /** Serialises publishing across replicas, which keeps the topic in ledger order. */
    Checkpoint lockCheckpoint(String channel) {
        return checkpoint(channel, " FOR UPDATE");
    }

    /** Advances the checkpoint by one block, whose committed events these are. */
    void advance(String channel, Checkpoint from, List<CommittedEvent> events) {
        if (!events.isEmpty()) {
            jdbc.sql("""
                    INSERT INTO placements (channel, record_id, placement)
                    SELECT :channel, * FROM unnest(:ids, :placements) ON CONFLICT DO NOTHING""")
                    .param("channel", channel)
                    .param(
                            "ids",
                            events.stream()
                                    .map(event ->
                                            event.getOutcome().getRecordId().toByteArray())
                                    .toArray(byte[][]::new))
                    .param(
                            "placements",
                            events.stream()
                                    .map(event -> event.getPlacement().toByteArray())
                                    .toArray(byte[][]::new))
                    .update();
            jdbc.sql("INSERT INTO block_positions (channel, records, block) VALUES (?, ?, ?) ON CONFLICT DO NOTHING")
                    .params(channel, from.records(), from.nextBlock())
                    .update();
        }
        jdbc.sql("UPDATE checkpoints SET next_block = ?, records = ? WHERE channel = ?")
                .params(from.nextBlock() + 1, from.records() + events.size(), channel)
                .update();
    }

    /** The checkpoint from which the record at this position is read again. */
    Checkpoint before(String channel, long position) {
        return jdbc.sql(
                        "SELECT block AS next_block, records FROM block_positions WHERE channel = ? AND records < ? ORDER BY records DESC LIMIT 1")
                .params(channel, position)
                .query(CHECKPOINT)
                .optional()
                .orElse(new Checkpoint(0, 0));
    }

    public boolean isLocal() {
        return local;
    }

    private void open(String channel, String kind) {
        jdbc.sql("INSERT INTO checkpoints (channel, ledger) VALUES (?, ?) ON CONFLICT DO NOTHING")
                .params(channel, kind)
                .update();
        String stored = jdbc.sql("SELECT ledger FROM checkpoints WHERE channel = ?")
                .param(channel)
                .query(String.class)
                .single();
        if (!stored.equals(kind)) {
            throw new StartupException(
                    "This database follows channel " + channel + " of the " + stored + " ledger, not of the " + kind
                            + " one.",
                    "Set PQTRUST_LEDGER_KIND to " + stored
                            + (local
                                    ? "."
                                    : ", or PQTRUST_LEDGER_MOVE_FROM_LOCAL to true to move it to Fabric for good."));
        }
    }

    /** Forgets where the local ledger had each record. Returns false if the channel was not on the local ledger. */
    private boolean switchToFabric(String channel) {
        if (jdbc.sql(
                                "UPDATE checkpoints SET ledger = 'fabric', next_block = 0, records = 0 WHERE channel = ? AND ledger = 'local'")
                        .param(channel)
                        .update()
                == 0) {
            return false;
        }
        jdbc.sql("DELETE FROM placements WHERE channel = ?").param(channel).update();
        jdbc.sql("DELETE FROM block_positions WHERE channel = ?").param(channel).update();
        return true;
    }

    private Checkpoint checkpoint(String channel, String lock) {
        return jdbc.sql("SELECT next_block, records FROM checkpoints WHERE channel = ?" + lock)
                .param(channel)
                .query(CHECKPOINT)
                .single();
    }

    private static CommittedEvent accepted(String channel, LedgerRecord record, Placement placement) {
        return CommittedEvent.newBuilder()
                .setChannel(channel)
                .setOutcome(Outcome.newBuilder().setRecordId(Records.id(record)).setVerdict(Verdict.VERDICT_ACCEPTED))
                .setRecord(record)
                .setPlacement(placement)
                .build();
    }
}
