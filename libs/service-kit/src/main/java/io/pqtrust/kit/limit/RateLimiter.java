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

/** Holds each caller to its rate. Whoever has no good token is known by address, and is held to a tighter one for work. */
@Component
@EnableConfigurationProperties(LimitSettings.class)
public final class RateLimiter {
    private static final Duration CALLS_SAVED = Duration.ofSeconds(5);
    private static final Duration WORK_SAVED = Duration.ofMinutes(1);

    private record Rate(TokenBuckets allowances, String rule) {
        Rate(String who, int perSecond, String setting, Clock clock) {
            this(
                    new TokenBuckets(perSecond, CALLS_SAVED, clock),
                    who + " may make " + perSecond + " calls a second (PQTRUST_LIMIT_" + setting + ")");
        }

        void count(String party) {
            requireNoWait(allowances.take(party), rule);
        }
    }

    private final Rate operators;
    private final Rate users;
    private final Rate addresses;
    private final TokenBuckets work;
    private final String workRule;

    RateLimiter(LimitSettings settings, Clock clock) {
        operators = new Rate("an operator", settings.operatorRate(), "OPERATOR_RATE", clock);
        users = new Rate("a user", settings.userRate(), "USER_RATE", clock);
        addresses = new Rate("without a good token, an address", settings.addressRate(), "ADDRESS_RATE", clock);
        work = new TokenBuckets(settings.addressWork().toNanos(), WORK_SAVED, clock);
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
