package io.pqtrust.lab.bench;

import io.pqtrust.cli.command.Failure;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The options that bound a measurement. */
public final class Budget {
    private static final double MOST_SECONDS = 3600;

    @Option(
            names = "--budget",
            paramLabel = "SECONDS",
            description = "The time for each algorithm, warm-up included (default ${DEFAULT-VALUE}).")
    double seconds;

    @Option(
            names = "--overrun",
            paramLabel = "SECONDS",
            description = "Give up on an algorithm that needs this much longer to run once (default ${DEFAULT-VALUE}).")
    double overrun = 120;

    public Budget(double seconds) {
        this.seconds = seconds;
    }

    public Duration each() {
        return duration("--budget", seconds);
    }

    /** When to give up on work that is planned to take this many budgets. */
    public Duration limit(double budgets) {
        return duration("--overrun", overrun).plusMillis(Math.round(each().toMillis() * budgets));
    }

    public static Duration duration(String option, double seconds) {
        if (!(seconds >= 0 && seconds <= MOST_SECONDS)) {
            throw Failure.usage(option + " must be from 0 to 3600 seconds");
        }
        return Duration.ofMillis(Math.round(seconds * 1000));
    }
}
