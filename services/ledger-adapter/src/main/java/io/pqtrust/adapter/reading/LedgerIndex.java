package io.pqtrust.adapter.reading;

import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.LedgerSettings;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.Placement;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.StartupException;
import io.pqtrust.kit.database.DatabaseGauges;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.pki.record.Records;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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

    /** The events that announced these records, for those whose blocks have been read. */
    public List<CommittedEvent> announced(String channel, List<LedgerRecord> records) {
        if (records.isEmpty()) {
            return List.of();
        }
        return jdbc.sql("""
                        SELECT placement, number FROM unnest(?::bytea[]) WITH ORDINALITY wanted (id, number), LATERAL (
                            SELECT placement FROM placements WHERE channel = ? AND record_id = wanted.id LIMIT 1) found
                        ORDER BY number""")
                .params(
                        records.stream()
                                .map(record -> Records.id(record).toByteArray())
                                .toArray(byte[][]::new),
                        channel)
                .query((row, _) -> accepted(
                        channel,
                        records.get(row.getInt("number") - 1),
                        Records.stored(Placement.parser(), row.getBytes("placement"))))
                .list();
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

    /** Advances the checkpoint up to that block, over the blocks whose committed events these are. */
    void advance(String channel, Checkpoint from, long nextBlock, List<CommittedEvent> events) {
        Map<Long, Long> recordsBefore = new LinkedHashMap<>();
        byte[][] ids = new byte[events.size()][];
        byte[][] placements = new byte[events.size()][];
        for (int at = 0; at < events.size(); at++) {
            Placement placement = events.get(at).getPlacement();
            ids[at] = events.get(at).getOutcome().getRecordId().toByteArray();
            placements[at] = placement.toByteArray();
            recordsBefore.putIfAbsent(placement.getBlock(), placement.getPosition() - 1);
        }
        jdbc.sql("""
                        WITH placed AS (
                            INSERT INTO placements (channel, record_id, placement)
                            SELECT ?, * FROM unnest(?::bytea[], ?::bytea[]) ON CONFLICT DO NOTHING
                        ), counted AS (
                            INSERT INTO block_positions (channel, block, records)
                            SELECT ?, * FROM unnest(?::bigint[], ?::bigint[]) ON CONFLICT DO NOTHING
                        )
                        UPDATE reader_checkpoints SET next_block = ?, records = ? WHERE channel = ?""")
                .params(channel, ids, placements)
                .params(
                        channel,
                        recordsBefore.keySet().toArray(Long[]::new),
                        recordsBefore.values().toArray(Long[]::new))
                .params(nextBlock, from.records() + events.size(), channel)
                .update();
    }

    /** Notes where these records are, unless that is known. */
    void place(String channel, List<CommittedEvent> events) {
        jdbc.sql("""
                        INSERT INTO placements (channel, record_id, placement)
                        SELECT ?, * FROM unnest(?::bytea[], ?::bytea[]) ON CONFLICT DO NOTHING""")
                .params(
                        channel,
                        events.stream()
                                .map(event -> event.getOutcome().getRecordId().toByteArray())
                                .toArray(byte[][]::new),
                        events.stream()
                                .map(event -> event.getPlacement().toByteArray())
                                .toArray(byte[][]::new))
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
        jdbc.sql("INSERT INTO reader_checkpoints (channel, ledger) VALUES (?, ?) ON CONFLICT DO NOTHING")
                .params(channel, kind)
                .update();
        String stored = jdbc.sql("SELECT ledger FROM reader_checkpoints WHERE channel = ?")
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
                                "UPDATE reader_checkpoints SET ledger = 'fabric', next_block = 0, records = 0 WHERE channel = ? AND ledger = 'local'")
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
        return jdbc.sql("SELECT next_block, records FROM reader_checkpoints WHERE channel = ?" + lock)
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
