package io.pqtrust.lab.recommend;

import io.pqtrust.cli.command.Failure;
import io.pqtrust.lab.algorithms.Implementations;
import io.pqtrust.lab.result.Maturity;
import io.pqtrust.lab.result.Subject;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** The options that describe a team's needs. */
public final class Requirements {
    @Option(
            names = "--level",
            paramLabel = "N",
            description = "The lowest NIST level that will do (default ${DEFAULT-VALUE}).")
    int level = 3;

    @Option(
            names = "--users",
            paramLabel = "N",
            description = "Users, who each renew once a year (default ${DEFAULT-VALUE}).")
    long users = 10_000;

    @Option(
            names = "--exchanges-per-day",
            paramLabel = "N",
            description = "Key exchanges among them (default ${DEFAULT-VALUE}).")
    long exchangesPerDay = 100_000;

    @Option(
            names = "--priority",
            split = ",",
            paramLabel = "WHAT",
            description = "What matters: latency, storage or verification. Several count equally (default all three).")
    List<Priority> priorities = List.of(Priority.values());

    @Option(names = "--standards-only", description = "Only what NIST has standardised.")
    boolean standardsOnly;

    @Option(names = "--top", paramLabel = "N", description = "How many pairs to show (default ${DEFAULT-VALUE}).")
    int top = 10;

    void check() {
        if (level < 1 || level > 5) {
            throw Failure.usage("--level must be from 1 to 5");
        }
        if (users < 1 || exchangesPerDay < 1 || top < 1) {
            throw Failure.usage("--users, --exchanges-per-day and --top must be at least 1");
        }
        if (priorities.isEmpty()) {
            throw Failure.usage("--priority needs latency, storage or verification");
        }
    }

    /** Only what pqtrust can issue, and a quantum computer does not break. */
    boolean admits(Subject subject) {
        Set<Maturity> fit = standardsOnly
                ? Set.of(Maturity.STANDARD)
                : Set.of(Maturity.STANDARD, Maturity.HYBRID, Maturity.EXPERIMENTAL);
        return subject.level() >= level
                && fit.contains(subject.standing())
                && !subject.engine().equals(Implementations.BASELINE);
    }
}
