package io.pqtrust.ca.revocation;

import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.store.IssuerKeyStore;
import io.pqtrust.ca.store.RestoreState;
import io.pqtrust.kit.Worker;
import jakarta.annotation.PreDestroy;
import java.time.Clock;
import java.time.Duration;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** Sends each issuer's heartbeat at a steady interval, and soon after its status records change. */
@Component
final class HeartbeatSender extends Worker {

    private final Clock clock;
    private final Duration interval;
    private final IssuerKeyStore keys;
    private final HeartbeatSigner signer;

    private final KeyJobRunner jobs;

    /**
     * @param interval how often each issuer signs a heartbeat. Keep it well below every member's {@code
     *     PQTRUST_KEX_MAX_STATUS_AGE}
     */
    HeartbeatSender(
            RestoreState restoreState,
            Issuers issuers,
            Clock clock,
            @Value("${pqtrust.ca.heartbeat-interval:60s}") Duration interval,
            IssuerKeyStore keys,
            HeartbeatSigner signer) {
        super("heartbeats", Duration.ofMillis(500));
        jobs = new KeyJobRunner("heartbeats", issuers, restoreState, this::sendIfDue);
        this.clock = clock;
        this.interval = interval;
        this.keys = keys;
        this.signer = signer;
    }

    @PreDestroy
    void close() {
        jobs.close();
    }

    @Override
    protected boolean step() {
        jobs.start(keys.withHeartbeatDue(clock.instant(), interval));
        return false;
    }

    /** Claims one key at a time, since a revocation may be locking two of them in another order. */
    private void sendIfDue(IssuerKey key) {
        // The time is taken before the count is read, so a heartbeat covers every revocation acknowledged before it.
        keys.claimHeartbeat(key.serial(), clock.instant(), interval)
                .ifPresent(claimed -> signer.send(key, claimed.statusCount(), claimed.heartbeatAt()));
    }
}
