package io.pqtrust.kit.limit;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.queue.OverloadedException;
import java.time.Clock;
import java.time.Duration;
import java.util.function.Supplier;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.stereotype.Component;

/**
 * Limits the rate of calls by caller. Anonymous callers are limited by address, and also by the processor time that
 * they cost.
 */
@Component
@EnableConfigurationProperties(LimitSettings.class)
public final class RateLimiter {
    private static final Duration CALL_BURST = Duration.ofSeconds(5);
    private static final Duration WORK_BURST = Duration.ofMinutes(1);

    private record Limit(TokenBuckets buckets, String rule) {
        Limit(String who, int perSecond, String setting, Clock clock) {
            this(
                    new TokenBuckets(perSecond, CALL_BURST, clock),
                    who + " may make " + perSecond + " calls a second (PQTRUST_LIMIT_" + setting + ")");
        }

        void count(String key) {
            requireNoWait(buckets.take(key), rule);
        }
    }

    private final Limit operators;
    private final Limit users;
    private final Limit addresses;
    private final TokenBuckets work;
    private final String workRule;

    RateLimiter(LimitSettings settings, Clock clock) {
        operators = new Limit("an operator", settings.operatorRate(), "OPERATOR_RATE", clock);
        users = new Limit("a user", settings.userRate(), "USER_RATE", clock);
        addresses = new Limit("without a good token, an address", settings.addressRate(), "ADDRESS_RATE", clock);
        work = new TokenBuckets(settings.addressWork().toNanos(), WORK_BURST, clock);
        workRule = "calls that prove no key, password or code may cost "
                + settings.addressWork().toMillis() + " ms a second for each address (PQTRUST_LIMIT_ADDRESS_WORK)";
    }

    /** Counts a call against its caller. A bad token counts against its address, and bars no good one. */
    public Caller count(String address, Supplier<Caller> authentication) {
        Caller caller;
        try {
            caller = authentication.get();
        } catch (ProblemException refused) {
            addresses.count(address);
            throw refused;
        }
        if (caller.isAnonymous()) {
            addresses.count(address);
        }
        return countKnown(caller);
    }

    /** Counts a call against its caller, unless that is anonymous. */
    public Caller countKnown(Caller caller) {
        if (!caller.isAnonymous()) {
            (caller.isOperator() ? operators : users).count(caller.id());
        }
        return caller;
    }

    /** The meter for one call from this address. */
    public AnonymousWork workOf(String address) {
        return new AnonymousWork(
                () -> requireNoWait(work.debt(address), workRule), nanos -> work.charge(address, nanos));
    }

    private static void requireNoWait(Duration wait, String rule) {
        if (wait.isPositive()) {
            throw new OverloadedException(ProblemCode.RATE_LIMITED, rule, wait);
        }
    }
}
