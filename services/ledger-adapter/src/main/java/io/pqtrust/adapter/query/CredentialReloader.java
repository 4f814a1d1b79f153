package io.pqtrust.adapter.query;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.adapter.ledger.CheckResult;
import io.pqtrust.adapter.ledger.LedgerCredentials;
import io.pqtrust.adapter.ledger.LedgerCredentials.Use;
import io.pqtrust.adapter.ledger.LedgerCredentials.Validity;
import io.pqtrust.kit.Worker;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/** Reloads renewed ledger credentials, and reports when those in use expire. */
@Component("ledgerCredentials")
final class CredentialReloader extends Worker implements HealthIndicator {
    private static final Logger LOG = LoggerFactory.getLogger(CredentialReloader.class);

    private final Optional<LedgerCredentials> credentials;
    private final Clock clock;
    private volatile @Nullable String unusable;

    CredentialReloader(Optional<LedgerCredentials> credentials, Clock clock, MeterRegistry meters) {
        super("credential-watch", Duration.ofSeconds(5));
        this.credentials = credentials;
        this.clock = clock;
        for (Use use : Use.values()) {
            Gauge.builder("pqtrust.ledger.credential.expiry.timestamp", () -> expiry(use))
                    .description("When the certificate expires, or 0 if none is used")
                    .baseUnit("seconds")
                    .tag("credential", name(use))
                    .register(meters);
        }
    }

    /** Checks the certificates in use, and reports files that have been replaced with unusable ones. */
    List<CheckResult> findings() {
        List<CheckResult> findings = new ArrayList<>(certificates());
        String why = unusable;
        if (why != null) {
            findings.add(new CheckResult("credential files", false, why));
        }
        return findings;
    }

    /** The old credentials stay in use while the files are unusable, so that shows only in the details. */
    @Override
    public Health health() {
        Health.Builder health = certificates().stream().allMatch(CheckResult::ok) ? Health.up() : Health.down();
        findings().forEach(finding -> health.withDetail(finding.subject(), finding.detail()));
        return health.build();
    }

    @Override
    protected boolean step() {
        try {
            if (credentials.isPresent() && credentials.get().reload(clock.instant())) {
                LOG.info("Now using the changed Fabric credentials: {}", inUse());
            }
            unusable = null;
        } catch (IllegalArgumentException e) {
            String why = e.getMessage() + "; the earlier credentials stay in use";
            if (!why.equals(unusable)) {
                LOG.warn("{}", why);
            }
            unusable = why;
        }
        return false;
    }

    private List<CheckResult> certificates() {
        Instant now = clock.instant();
        return inUse().entrySet().stream()
                .map(entry -> new CheckResult(
                        name(entry.getKey()) + " certificate",
                        entry.getValue().includes(now),
                        describe(entry.getValue(), now)))
                .toList();
    }

    private static String describe(Validity validity, Instant now) {
        if (now.isAfter(validity.notAfter())) {
            return "expired at " + validity.notAfter() + "; put a renewed one in " + validity.setting()
                    + ", which needs no restart";
        }
        if (now.isBefore(validity.notBefore())) {
            return "is not valid until " + validity.notBefore() + "; check the clock, and " + validity.setting();
        }
        return "valid until " + validity.notAfter();
    }

    private long expiry(Use use) {
        Validity validity = inUse().get(use);
        return validity == null ? 0 : validity.notAfter().getEpochSecond();
    }

    private Map<Use, Validity> inUse() {
        return credentials.map(LedgerCredentials::inUse).orElse(Map.of());
    }

    private static String name(Use use) {
        return use.name().toLowerCase(Locale.ROOT);
    }
}
