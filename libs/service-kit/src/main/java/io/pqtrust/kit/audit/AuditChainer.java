package io.pqtrust.kit.audit;

import io.pqtrust.kit.Worker;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** Keeps the queue short. It is not woken by each act, so that a busy second's entries go in together. */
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
