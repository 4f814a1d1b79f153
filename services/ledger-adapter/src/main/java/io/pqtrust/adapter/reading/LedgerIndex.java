package io.pqtrust.adapter.reading;

import io.pqtrust.adapter.ledger.LedgerSettings;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.Placement;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.StartupException;
import io.pqtrust.pki.record.Records;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** How far each channel has been read, and where each record was found. */
@Component
public final class LedgerIndex {
    /** The number of the next block to read, and of the records in those before it. */
    public record Checkpoint(long nextBlock, long records) {}

    private final JdbcClient jdbc;
    private final String channel;

    LedgerIndex(JdbcClient jdbc, LedgerSettings settings) {
        this.jdbc = jdbc;
        this.channel = settings.channel();
        String kind = settings.kind().name().toLowerCase(Locale.ROOT);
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
                    "Set PQTRUST_LEDGER_KIND to " + stored + ".");
        }
    }

    public Checkpoint checkpoint() {
        return checkpoint("");
    }

    /** Makes replicas take turns at publishing, which keeps the topic in ledger order. */
    Checkpoint lockCheckpoint() {
        return checkpoint(" FOR UPDATE");
    }

    void advance(Checkpoint checkpoint, List<CommittedEvent> events) {
        for (CommittedEvent event : events) {
            jdbc.sql("INSERT INTO placements (channel, record_id, placement) VALUES (?, ?, ?) ON CONFLICT DO NOTHING")
                    .params(
                            channel,
                            event.getOutcome().getRecordId().toByteArray(),
                            event.getPlacement().toByteArray())
                    .update();
        }
        jdbc.sql("UPDATE checkpoints SET next_block = ?, records = ? WHERE channel = ?")
                .params(checkpoint.nextBlock(), checkpoint.records(), channel)
                .update();
    }

    /** The event that announced this record, if its block has been read. */
    public Optional<CommittedEvent> announcement(LedgerRecord record) {
        return jdbc.sql("SELECT placement FROM placements WHERE channel = ? AND record_id = ?")
                .params(channel, Records.id(record).toByteArray())
                .query(Sql.message(Placement.parser()))
                .optional()
                .map(placement -> accepted(record, placement));
    }

    CommittedEvent accepted(LedgerRecord record, Placement placement) {
        return CommittedEvent.newBuilder()
                .setChannel(channel)
                .setOutcome(Outcome.newBuilder().setRecordId(Records.id(record)).setVerdict(Verdict.VERDICT_ACCEPTED))
                .setRecord(record)
                .setPlacement(placement)
                .build();
    }

    private Checkpoint checkpoint(String lock) {
        return jdbc.sql("SELECT next_block, records FROM checkpoints WHERE channel = ?" + lock)
                .param(channel)
                .query((row, index) -> new Checkpoint(row.getLong("next_block"), row.getLong("records")))
                .single();
    }
}
