package io.pqtrust.kit.audit;

import io.pqtrust.kit.Worker;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** Moves queued entries into the hash chain once a second, so that they go in batches. */
@Component
final class AuditChainer extends Worker {
    /** With nothing of its own to chain, a replica looks this often for what another has left behind. */
    private static final Duration SWEEP = Duration.ofSeconds(15);

    private final AuditLog log;
    private long due = System.nanoTime();

    AuditChainer(AuditLog log) {
        super("audit-chainer", Duration.ofSeconds(1));
        this.log = log;
    }

    @Override
    protected boolean step() {
        if (!log.takeQueued() && System.nanoTime() - due < 0) {
            return false;
        }
        due = System.nanoTime();
        if (log.chain()) {
            return true;
        }
        due += SWEEP.toNanos();
        return false;
    }
}
