package io.pqtrust.loadtest;

import io.gatling.javaapi.core.ActionBuilder;
import io.gatling.javaapi.core.CoreDsl;
import io.gatling.javaapi.core.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** One Gatling user for each prepared visit, arriving at a constant rate. */
public final class VisitSimulation extends Simulation {

    record Script(List<Visit> visits, Duration length, OpenLoopScheduler arrivals) {}

    /** Gatling makes a simulation by reflection, with no arguments. */
    static final ScopedValue<Script> SCRIPT = ScopedValue.newInstance();

    public VisitSimulation() {
        Script script = SCRIPT.get();
        Queue<Visit> visits = new ConcurrentLinkedQueue<>(script.visits());
        ActionBuilder visit =
                () -> (context, next) -> new VisitAction(visits, script.arrivals(), context.coreComponents(), next);
        setUp(CoreDsl.scenario("visits")
                .exec(visit)
                .injectOpen(CoreDsl.rampUsers(visits.size()).during(script.length())));
    }
}
