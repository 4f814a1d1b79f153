package io.pqtrust.kit.outbox;

import io.pqtrust.api.event.v1.Placement;
import io.pqtrust.kit.messaging.Channels;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * How far this database has followed each channel. Kafka's offsets cannot say that: they outlive a lost database, and
 * skip what Kafka has dropped.
 */
@Component
public final class Cursors {
    /** Up to {@code applied} every position has been applied. Up to {@code seen} they exist. */
    record Cursor(String channel, boolean local, long applied, long seen) {}

    private final JdbcClient jdbc;
    private final Channels channels;

    Cursors(JdbcClient jdbc, Channels channels) {
        this.jdbc = jdbc;
        this.channels = channels;
        channels.all()
                .forEach(channel -> jdbc.sql("INSERT INTO kit.cursors (channel) VALUES (?) ON CONFLICT DO NOTHING")
                        .param(channel)
                        .update());
    }

    /** The channels of which this database holds something, whether or not they are still in the settings. */
    public List<String> followed() {
        return jdbc.sql("SELECT channel FROM kit.cursors WHERE applied + carried > 0 ORDER BY channel")
                .query((row, index) -> row.getString("channel"))
                .list();
    }

    List<Cursor> all() {
        return jdbc.sql("SELECT channel, local, applied, seen FROM kit.cursors WHERE channel IN (:channels)")
                .param("channels", channels.all())
                .query((row, index) -> new Cursor(
                        row.getString("channel"), row.getBoolean("local"), row.getLong("applied"), row.getLong("seen")))
                .list();
    }

    /**
     * Moves on to this placement if it is the channel's next. Returns it with a position that keeps rising across a move
     * to Fabric, since clients hold on to positions in their inbox cursors.
     */
    Optional<Placement> advance(String channel, Placement placement) {
        Map<String, Object> at =
                Map.of("channel", channel, "local", placement.getLocal(), "position", placement.getPosition());
        Optional<Long> carried = jdbc.sql("""
                        UPDATE kit.cursors SET applied = :position, seen = greatest(seen, :position)
                        WHERE channel = :channel AND local = :local AND applied = :position - 1 RETURNING carried""").params(at).query(Long.class).optional();
        if (carried.isPresent()) {
            return Optional.of(placement.toBuilder()
                    .setPosition(carried.get() + placement.getPosition())
                    .build());
        }
        if (!placement.getLocal() && leaveLocalLedger(channel)) {
            return advance(channel, placement);
        }
        jdbc.sql(
                        "UPDATE kit.cursors SET seen = :position WHERE channel = :channel AND local = :local AND seen < :position")
                .params(at)
                .update();
        return Optional.empty();
    }

    private boolean leaveLocalLedger(String channel) {
        return jdbc.sql(
                                "UPDATE kit.cursors SET local = false, carried = applied, applied = 0, seen = 0 WHERE channel = ? AND local")
                        .param(channel)
                        .update()
                == 1;
    }
}
