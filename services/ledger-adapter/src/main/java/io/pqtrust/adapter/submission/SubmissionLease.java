package io.pqtrust.adapter.submission;

import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * The right to submit to one contract on one channel, which one replica holds at a time so that it knows all that is in
 * flight. Should two ever think they hold it, they only waste transactions. One that ends too far ahead was
 * taken before the database's clock went back, and is free.
 */
final class SubmissionLease {
    private static final Duration RENEWAL = Duration.ofSeconds(1);

    private final JdbcClient jdbc;
    private final Map<String, Object> lane;
    private boolean held;
    private long renewAt = System.nanoTime();

    SubmissionLease(JdbcClient jdbc, String channel, String contract) {
        this.jdbc = jdbc;
        this.lane = Map.of("channel", channel, "contract", contract, "holder", UUID.randomUUID());
    }

    /** Takes or renews it. Nobody gets it while the local ledger moves in, or a new revocation could overtake an old envelope. */
    synchronized boolean hold() {
        if (System.nanoTime() - renewAt >= 0) {
            held = jdbc.sql("""
                            INSERT INTO lanes (channel, contract, holder, until)
                            SELECT :channel, :contract, :holder, now() + interval '4 s'
                            WHERE NOT EXISTS (SELECT FROM copies WHERE channel = :channel AND source IS NULL)
                            ON CONFLICT (channel, contract) DO UPDATE SET holder = excluded.holder, until = excluded.until
                            WHERE lanes.holder = excluded.holder OR lanes.until NOT BETWEEN now() AND now() + interval '8 s'""").params(lane).update() == 1;
            renewAt = System.nanoTime() + RENEWAL.toNanos();
        }
        return held;
    }

    synchronized void giveUp() {
        if (held) {
            held = false;
            renewAt = System.nanoTime();
            jdbc.sql("DELETE FROM lanes WHERE channel = :channel AND contract = :contract AND holder = :holder")
                    .params(lane)
                    .update();
        }
    }
}
