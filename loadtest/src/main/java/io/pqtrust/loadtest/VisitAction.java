package io.pqtrust.loadtest;

import com.typesafe.scalalogging.Logger;
import io.gatling.commons.stats.KO$;
import io.gatling.commons.stats.OK$;
import io.gatling.core.CoreComponents;
import io.gatling.core.action.Action;
import io.gatling.core.session.Session;
import java.util.Queue;
import scala.Option;

/** Has one of Gatling's users make the next visit, off Gatling's event loop, and reports its steps as requests. */
final class VisitAction implements Action {
    private final Queue<Visit> visits;
    private final OpenLoopScheduler arrivals;
    private final CoreComponents gatling;
    private final Action next;

    VisitAction(Queue<Visit> visits, OpenLoopScheduler arrivals, CoreComponents gatling, Action next) {
        this.visits = visits;
        this.arrivals = arrivals;
        this.gatling = gatling;
        this.next = next;
    }

    @Override
    public void execute(Session user) {
        arrivals.start(
                visits.remove(),
                System.nanoTime(),
                (step, latency, failure) -> {
                    long now = gatling.clock().nowMillis();
                    gatling.statsEngine()
                            .logResponse(
                                    user.scenario(),
                                    user.groups(),
                                    step.toString(),
                                    now - latency.toMillis(),
                                    now,
                                    failure.isEmpty() ? OK$.MODULE$ : KO$.MODULE$,
                                    Option.empty(),
                                    Option.apply(failure.orElse(null)));
                },
                () -> next.$bang(user));
    }

    @Override
    public String name() {
        return "visit";
    }

    @Override
    public Logger logger() {
        return Logger.apply(VisitAction.class);
    }

    /** Scala's way to initialise a trait's field, which {@link #logger} does without. */
    @Override
    public void com$typesafe$scalalogging$StrictLogging$_setter_$logger_$eq(Logger unused) {}
}
