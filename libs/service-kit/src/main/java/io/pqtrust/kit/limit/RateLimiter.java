package io.pqtrust.kit.limit;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.queue.AnonymousWork;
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

    /** Counts a call against whoever the gate admits. Bad tokens count against their address, and bar no good one. */
    public Caller count(String address, Supplier<Caller> gate) {
        Caller caller;
        try {
            caller = gate.get();
        } catch (ProblemException refused) {
            addresses.count(address);
            throw refused;
        }
        if (caller.isAnonymous()) {
            addresses.count(address);
        } else {
            (caller.isOperator() ? operators : users).count(caller.id());
        }
        return caller;
    }

    /** Runs a call, whose costly work is billed to its address unless the caller is known, or proves who it is. */
    public <R> R ration(Caller caller, String address, Supplier<R> call) {
        return caller.isAnonymous()
                ? AnonymousWork.during(
                        () -> requireNoWait(work.debt(address), workRule), nanos -> work.charge(address, nanos), call)
                : call.get();
    }

    private static void requireNoWait(Duration wait, String rule) {
        if (wait.isPositive()) {
            throw new OverloadedException(ProblemCode.RATE_LIMITED, rule, wait);
        }
    }
}
