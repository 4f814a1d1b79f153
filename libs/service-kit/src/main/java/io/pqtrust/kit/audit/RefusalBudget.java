package io.pqtrust.kit.audit;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.kit.auth.Caller;
import jakarta.annotation.PreDestroy;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Limits how many refusals are logged. Those beyond a caller's share are counted, and logged as one entry a minute.
 */
@Component
public final class RefusalBudget {
    private static final Duration WINDOW = Duration.ofHours(1);

    private final AuditSettings settings;
    private final AuditLog log;
    private final Clock clock;
    private final Map<String, Integer> spent = new HashMap<>();
    private final Map<String, Long> unlogged = new ConcurrentHashMap<>();
    private Instant renewal = Instant.MIN;

    RefusalBudget(AuditSettings settings, AuditLog log, Clock clock) {
        this.settings = settings;
        this.log = log;
        this.clock = clock;
    }

    /** Whether this refusal gets an entry of its own. A flood from outside cannot use up an operator's share. */
    synchronized boolean admits(Caller caller, ProblemCode code) {
        Instant now = clock.instant();
        if (!now.isBefore(renewal) || renewal.isAfter(now.plus(WINDOW.multipliedBy(2)))) {
            spent.clear();
            renewal = now.plus(WINDOW);
        }
        String share = caller.isOperator() ? "operator " + caller.id() : caller.isAnonymous() ? "anonymous" : "users";
        if (spent.getOrDefault(share, 0) < settings.refusalsPerHour()) {
            spent.merge(share, 1, Integer::sum);
            return true;
        }
        unlogged.merge(share + " " + code.text(), 1L, Long::sum);
        return false;
    }

    @Scheduled(initialDelayString = "1m", fixedDelayString = "1m")
    @PreDestroy
    public void summarise() {
        Map<String, Long> counts = new TreeMap<>(unlogged);
        if (!counts.isEmpty()) {
            log.addAlone(own -> log.add(
                    "service",
                    AuditLog.NO_ROLE,
                    "CountRefusals",
                    ProblemCode.RATE_LIMITED.text(),
                    "refusals too many to log singly: " + counts,
                    own));
            counts.forEach((kind, logged) ->
                    unlogged.computeIfPresent(kind, (_, count) -> count > logged ? count - logged : null));
        }
    }
}
