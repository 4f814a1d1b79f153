package io.pqtrust.adapter.reading;

import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.kit.Sql;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The replays that services have asked for, but whose blocks no peer has. Every replica reports them. */
@Component
public final class RefusedReplays {
    /** A service repeats its request every 15 s while it lacks records, so an older request is obsolete. */
    private static final Duration KEPT = Duration.ofMinutes(1);

    private final JdbcClient jdbc;
    private final Clock clock;

    RefusedReplays(JdbcClient jdbc, Clock clock) {
        this.jdbc = jdbc;
        this.clock = clock;
    }

    /** What a service is waiting for, if one is. */
    public Optional<String> problem(Ledger ledger) {
        Instant now = clock.instant();
        return jdbc
                .sql("SELECT block FROM refused_replays WHERE channel = ? AND asked_at BETWEEN ? AND ? ORDER BY block")
                .params(ledger.channel(), Sql.time(now.minus(KEPT)), Sql.time(now.plus(KEPT)))
                .query((row, index) -> row.getLong("block"))
                .list()
                .stream()
                .flatMap(block -> ledger.missingBlocks(block).stream())
                .findFirst()
                .map(missing ->
                        "a service must read earlier records, after an upgrade or a loss of data, but " + missing);
    }

    void add(String channel, long block) {
        Instant now = clock.instant();
        jdbc.sql("DELETE FROM refused_replays WHERE asked_at < ?")
                .param(Sql.time(now.minus(KEPT)))
                .update();
        jdbc.sql("""
                INSERT INTO refused_replays (channel, block, asked_at) VALUES (?, ?, ?)
                ON CONFLICT (channel, block) DO UPDATE SET asked_at = excluded.asked_at""").params(channel, block, Sql.time(now)).update();
    }
}
