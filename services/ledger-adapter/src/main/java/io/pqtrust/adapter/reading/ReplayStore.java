package io.pqtrust.adapter.reading;

import io.pqtrust.adapter.reading.LedgerIndex.Checkpoint;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The checkpoint of each channel's running replay. */
@Component
final class ReplayStore {
    private final JdbcClient jdbc;

    ReplayStore(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Starts a replay here, or moves the running one back to here if it is further on. */
    void rewind(String channel, Checkpoint start) {
        jdbc.sql("""
                INSERT INTO replay_checkpoints (channel, next_block, records) VALUES (?, ?, ?)
                ON CONFLICT (channel) DO UPDATE SET next_block = excluded.next_block, records = excluded.records
                WHERE excluded.next_block < replay_checkpoints.next_block""").params(channel, start.nextBlock(), start.records()).update();
    }

    Optional<Checkpoint> find(String channel) {
        return select(channel, "");
    }

    Optional<Checkpoint> lock(String channel) {
        return select(channel, " FOR UPDATE");
    }

    void advance(String channel, Checkpoint next) {
        jdbc.sql("UPDATE replay_checkpoints SET next_block = ?, records = ? WHERE channel = ?")
                .params(next.nextBlock(), next.records(), channel)
                .update();
    }

    void end(String channel) {
        jdbc.sql("DELETE FROM replay_checkpoints WHERE channel = ?")
                .param(channel)
                .update();
    }

    void endIfStillAt(String channel, Checkpoint checkpoint) {
        jdbc.sql("DELETE FROM replay_checkpoints WHERE channel = ? AND next_block = ?")
                .params(channel, checkpoint.nextBlock())
                .update();
    }

    private Optional<Checkpoint> select(String channel, String lock) {
        return jdbc.sql("SELECT next_block, records FROM replay_checkpoints WHERE channel = ?" + lock)
                .param(channel)
                .query(LedgerIndex.CHECKPOINT)
                .optional();
    }
}
