package io.pqtrust.loadtest;

import io.gatling.app.RunResult;
import io.gatling.app.RunResultProcessor;
import io.gatling.app.Runner;
import io.gatling.app.cli.GatlingArgsParser;
import io.gatling.commons.util.DefaultClock;
import io.gatling.core.actor.ActorSystem;
import io.gatling.core.cli.GatlingArgs;
import io.gatling.core.config.GatlingConfiguration;
import io.gatling.netty.util.Transports;
import io.netty.channel.EventLoopGroup;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs Gatling in this process. Its own entry point would ask Maven Central for the latest release, and has no switch for that. */
final class GatlingRun {

    private GatlingRun() {}

    /** Returns the HTML report. */
    static Path run(List<Visit> visits, Duration length, StepStatistics statistics, Path results) {
        String[] words = {"--simulation", VisitSimulation.class.getName(), "--results-folder", results.toString()};
        GatlingArgs arguments =
                new GatlingArgsParser(words).parseArguments().swap().toOption().get();
        GatlingConfiguration configuration = GatlingConfiguration.load();
        EventLoopGroup loops = Transports.newEventLoopGroup(false, false, 1, "gatling");
        RunResult result;
        try (var arrivals = new OpenLoopScheduler(statistics);
                var actors = new ActorSystem()) {
            var runner = new Runner(actors, loops, new DefaultClock(), arguments, configuration) {
                @Override
                public void displayVersionWarning() {}
            };
            result = ScopedValue.where(VisitSimulation.SCRIPT, new VisitSimulation.Script(visits, length, arrivals))
                    .call(runner::run);
        } finally {
            var _ = loops.shutdownGracefully(0, 5, TimeUnit.SECONDS);
        }
        new RunResultProcessor(arguments, configuration).processRunResult(result);
        return results.resolve(result.runId()).resolve("index.html");
    }
}
