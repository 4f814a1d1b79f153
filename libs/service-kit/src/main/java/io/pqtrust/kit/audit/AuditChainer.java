package io.pqtrust.kit.audit;

import io.pqtrust.kit.Worker;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** Moves queued entries into the hash chain once a second, so that they go in batches. */
@Component
final class AuditChainer extends Worker {
    private final AuditLog log;

    AuditChainer(AuditLog log) {
        super("audit-chainer", Duration.ofSeconds(1));
        this.log = log;
    }

    @Override
    protected boolean step() {
        return log.chain();
    }
}
