package io.pqtrust.kex.directory;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.DatabaseGauges;
import io.pqtrust.kit.time.RetentionClock;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.RecordRules;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/** Reports the age of each active CA's revocation data, as health and as a gauge. */
@Component
final class FreshnessHealthIndicator extends Worker implements HealthIndicator {
    private final Freshness freshness;
    private final Directory directory;
    private final RetentionClock retention;
    private final DatabaseGauges gauges;
    private final MeterRegistry meters;
    private final Map<CertificateRef, Gauge> ages = new HashMap<>();

    FreshnessHealthIndicator(
            Freshness freshness,
            Directory directory,
            RetentionClock retention,
            DatabaseGauges gauges,
            MeterRegistry meters) {
        super("status-gauges", Duration.ofSeconds(15));
        this.freshness = freshness;
        this.directory = directory;
        this.retention = retention;
        this.gauges = gauges;
        this.meters = meters;
    }

    /** Up while some member's CAs are all fresh, since another member's outage must not look like this service's own. */
    @Override
    public Health health() {
        Map<String, String> views = new TreeMap<>();
        Map<String, Boolean> members = new HashMap<>();
        List<Chain> authorities = inService();
        for (Chain authority : authorities) {
            boolean fresh = Problems.refusal(() -> freshness.require(authority.leaf(), CallContext.internal()))
                    .isEmpty();
            // After a rollover two keys have one name.
            views.merge(
                    authority.certificate().subject().toString(),
                    fresh ? "fresh" : "stale",
                    (one, other) -> one.equals(other) ? one : "stale");
            members.merge(authority.root().organisation(), fresh, Boolean::logicalAnd);
        }
        publish(authorities);
        return (members.containsValue(true) ? Health.up() : Health.down())
                .withDetails(views)
                .build();
    }

    @Override
    protected boolean step() {
        publish(inService());
        return false;
    }

    private synchronized void publish(List<Chain> authorities) {
        Set<CertificateRef> current =
                authorities.stream().map(chain -> chain.leaf().ref()).collect(Collectors.toSet());
        ages.forEach((ref, gauge) -> {
            if (!current.contains(ref)) {
                meters.remove(gauge);
            }
        });
        ages.keySet().retainAll(current);
        for (Chain authority : authorities) {
            ages.computeIfAbsent(
                    authority.leaf().ref(),
                    ref -> gauges.of("pqtrust.status.age", () -> freshness.ageSeconds(ref))
                            .description(
                                    "The age of a CA's revocation data, or +Inf while there is no usable heartbeat")
                            .baseUnit("seconds")
                            .tag("organisation", authority.root().organisation())
                            .tag("ca", authority.certificate().subject().toString())
                            .tag("serial", ref.serial().toString())
                            .register(meters));
        }
    }

    /**
     * Nobody can log in under a CA that is expired, on hold, revoked or off the trust list, so it needs no heartbeats.
     */
    private List<Chain> inService() {
        Set<CertificateRef> known = freshness.authorities();
        if (known.isEmpty()
                || Problems.refusal(() -> directory.consortium(CallContext.internal()))
                        .isPresent()) {
            return List.of();
        }
        RecordRules rules = directory.current(CallContext.internal());
        return known.stream()
                .flatMap(ref -> UserResolver.withinTrustList(ref, rules).stream())
                .filter(chain -> chain.dependencies().stream().allMatch(link -> isLive(link, rules)))
                .toList();
    }

    private boolean isLive(Registration link, RecordRules rules) {
        return !retention.hasPassed(link.certificate().notAfter())
                && rules.registry().status(link.ref()).stream()
                        .allMatch(status -> status.getState() == State.STATE_ACTIVE);
    }
}
