package io.pqtrust.adapter.submission;

import io.pqtrust.kit.database.Wakeups;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * A lease on submitting the stored records of one contract on one channel. One replica holds it at a time, and so knows every batch in
 * flight. If two ever believe that they hold it, they only waste transactions. A lease that ends too far ahead was
 * taken before the database's clock was set back, and counts as expired.
 */
final class SubmissionLease {
    static final Duration RENEWAL = Duration.ofSeconds(1);

    private final JdbcClient jdbc;
    private final Wakeups wakeups;
    private final String wakeKey;
    private final Map<String, Object> key;
    private boolean held;
    private long renewAt;

    SubmissionLease(JdbcClient jdbc, Wakeups wakeups, String channel, String contract) {
        this.jdbc = jdbc;
        this.wakeups = wakeups;
        this.wakeKey = "pending " + channel + " " + contract;
        this.key = Map.of("channel", channel, "contract", contract, "holder", UUID.randomUUID());
    }

    /**
     * Acquires or renews the lease. It is not granted during a move from the local ledger, when a new revocation could
     * overtake an old envelope.
     */
    synchronized boolean acquire() {
        if (!held || System.nanoTime() - renewAt >= 0) {
            held = jdbc.sql("""
                            INSERT INTO lanes (channel, contract, holder, until)
                            SELECT :channel, :contract, :holder, now() + interval '4 s'
                            WHERE NOT EXISTS (SELECT FROM copies WHERE channel = :channel AND source IS NULL)
                            ON CONFLICT (channel, contract) DO UPDATE SET holder = excluded.holder, until = excluded.until
                            WHERE lanes.holder = excluded.holder OR lanes.until NOT BETWEEN now() AND now() + interval '8 s'""").params(key).update() == 1;
            renewAt = System.nanoTime() + RENEWAL.toNanos();
        }
        return held;
    }

    /** Tells every replica of stored records that this one cannot submit. */
    void callOthers() {
        wakeups.wake(List.of(wakeKey));
    }

    void whenCalled(Runnable action) {
        wakeups.subscribe(wakeKey, action);
    }

    synchronized boolean isHeld() {
        return held;
    }

    synchronized void release() {
        if (held) {
            held = false;
            jdbc.sql("DELETE FROM lanes WHERE channel = :channel AND contract = :contract AND holder = :holder")
                    .params(key)
                    .update();
        }
    }
}
