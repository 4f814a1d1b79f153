package io.pqtrust.kit.outbox;

import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.Extent;
import io.pqtrust.api.event.v1.Placement;
import io.pqtrust.kit.messaging.Channels;
import java.util.ArrayList;
import java.util.List;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * How far this database has followed each channel. Kafka's offsets cannot say that: they outlive a lost database, and
 * skip what Kafka has dropped.
 */
@Component
public final class ChannelCursors {
    /** A condition in SQL: a channel is being applied again from its start, so the projections are incomplete. */
    public static final String REWOUND = "EXISTS (SELECT FROM kit.cursors WHERE rewound)";

    /**
     * Up to {@code applied} every position has been applied, and up to {@code checked} by this release or a later one. Up
     * to {@code seen} they exist. {@code carried} came from the local ledger.
     */
    record Cursor(String channel, boolean local, long applied, long checked, long seen, long carried) {
        boolean hasGap() {
            return seen > checked;
        }
    }

    /** The events that were a channel's next, and those that only an earlier release had been given. */
    record Progress(List<CommittedEvent> next, List<CommittedEvent> unchecked, boolean gap) {}

    private static final RowMapper<Cursor> CURSOR = (row, index) -> new Cursor(
            row.getString("channel"),
            row.getBoolean("local"),
            row.getLong("applied"),
            // Release 0.1.0 starts applied again at a move to Fabric, and leaves this as it was.
            row.getLong("checked") > row.getLong("applied") ? 0 : row.getLong("checked"),
            row.getLong("seen"),
            row.getLong("carried"));

    private final JdbcClient jdbc;
    private final Channels channels;

    ChannelCursors(JdbcClient jdbc, Channels channels) {
        this.jdbc = jdbc;
        this.channels = channels;
        channels.all()
                .forEach(channel -> jdbc.sql("INSERT INTO kit.cursors (channel) VALUES (?) ON CONFLICT DO NOTHING")
                        .param(channel)
                        .update());
    }

    /** The channels of which this database holds something, whether or not they are still in the settings. */
    public List<String> followed() {
        return jdbc.sql("SELECT channel FROM kit.cursors WHERE applied + carried > 0 OR rewound ORDER BY channel")
                .query((row, index) -> row.getString("channel"))
                .list();
    }

    /** The position up to which the projections have been given this channel, and on which ledger. */
    public Placement applied(String channel) {
        Cursor cursor = jdbc.sql("SELECT * FROM kit.cursors WHERE channel = ?")
                .param(channel)
                .query(CURSOR)
                .single();
        return Placement.newBuilder()
                .setPosition(cursor.applied())
                .setLocal(cursor.local())
                .build();
    }

    List<Cursor> all() {
        return jdbc.sql("SELECT * FROM kit.cursors WHERE channel IN (:channels)")
                .param("channels", channels.all())
                .query(CURSOR)
                .list();
    }

    /**
     * Moves on over these events. The next ones' positions keep rising across a move to Fabric, since clients hold on to
     * positions in their inbox cursors.
     */
    Progress advance(String channel, List<CommittedEvent> events) {
        Cursor cursor = jdbc.sql("SELECT * FROM kit.cursors WHERE channel = ? FOR UPDATE")
                .param(channel)
                .query(CURSOR)
                .single();
        List<CommittedEvent> next = new ArrayList<>();
        List<CommittedEvent> unchecked = new ArrayList<>();
        for (CommittedEvent event : events) {
            Placement placement = event.hasExtent() ? endOf(event.getExtent()) : event.getPlacement();
            if (!(event.hasPlacement() || event.hasExtent()) || (placement.getLocal() && !cursor.local())) {
                continue;
            }
            if (cursor.local() && !placement.getLocal()) {
                cursor = new Cursor(channel, false, 0, 0, 0, cursor.applied());
            }
            if (event.hasExtent()) {
                jdbc.sql("UPDATE kit.cursors SET inquiry = ?, extent = ? WHERE channel = ?")
                        .params(event.getExtent().getInquiry(), placement.getPosition(), channel)
                        .update();
            }
            long position = placement.getPosition();
            boolean follows = event.hasPlacement() && position == cursor.applied() + 1;
            boolean checks = event.hasPlacement() && position == cursor.checked() + 1;
            cursor = new Cursor(
                    channel,
                    cursor.local(),
                    follows ? position : cursor.applied(),
                    checks ? position : cursor.checked(),
                    Math.max(cursor.seen(), position),
                    cursor.carried());
            if (follows) {
                next.add(event.toBuilder()
                        .setPlacement(placement.toBuilder().setPosition(cursor.carried() + position))
                        .build());
            } else if (checks) {
                unchecked.add(event);
            }
        }
        jdbc.sql("""
                        UPDATE kit.cursors SET local = ?, applied = ?, checked = ?, seen = ?, carried = ?, rewound = rewound AND ?
                        WHERE channel = ?""")
                .params(cursor.local(), cursor.applied(), cursor.checked(), cursor.seen(), cursor.carried())
                .params(cursor.applied() < cursor.seen(), channel)
                .update();
        return new Progress(next, unchecked, cursor.hasGap());
    }

    /** Has the channel applied again from its first record. */
    void rewind(String channel) {
        jdbc.sql("UPDATE kit.cursors SET applied = 0, checked = 0, rewound = true WHERE channel = ?")
                .param(channel)
                .update();
    }

    /** The channels that have not answered this inquiry, or whose records up to the answer are not all applied. */
    List<String> behind(String inquiry) {
        return jdbc.sql("""
                        SELECT channel FROM kit.cursors
                        WHERE channel IN (:channels) AND (inquiry IS DISTINCT FROM :inquiry OR applied < extent) ORDER BY channel""")
                .param("channels", channels.all())
                .param("inquiry", inquiry)
                .query((row, index) -> row.getString("channel"))
                .list();
    }

    private static Placement endOf(Extent extent) {
        return Placement.newBuilder()
                .setPosition(extent.getPosition())
                .setLocal(extent.getLocal())
                .build();
    }
}
