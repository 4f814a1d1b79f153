package io.pqtrust.lab.primitives;

import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.lab.bench.Preset;
import io.pqtrust.lab.result.Subject;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Has JMH time one operation in a new JVM, for which JMH itself would wait for ever. */
final class JmhFork {
    static final int WARM_UPS = 4;
    static final int MEASURED = 3;

    private static final Duration POLL = Duration.ofMillis(100);
    private static final int MOST_POLLS = 100;

    private JmhFork() {}

    /** The operation's mean time, or nothing if JMH had not ended within the limit. */
    static OptionalDouble millis(Subject subject, String operation, Duration iteration, Duration limit) {
        List<ProcessHandle> others = ProcessHandle.current().children().toList();
        var score = new FutureTask<>(() -> new Runner(options(subject, operation, iteration))
                .runSingle()
                .getPrimaryResult()
                .getScore());
        Thread runner = Thread.ofPlatform().daemon().name("jmh").start(score);
        try {
            try {
                return OptionalDouble.of(score.get(limit.toMillis(), TimeUnit.MILLISECONDS));
            } catch (TimeoutException e) {
                abandon(runner, others);
                return OptionalDouble.empty();
            }
        } catch (ExecutionException e) {
            throw new Failure(
                    Exit.REFUSED, "jmh-failed", "JMH could not measure " + subject.name() + ": " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    /** JMH may not have started its JVM yet, and keeps its lock until it has seen that JVM end. */
    private static void abandon(Thread runner, List<ProcessHandle> others) throws InterruptedException {
        for (int poll = 0; poll < MOST_POLLS && !runner.join(POLL); poll++) {
            ProcessHandle.current()
                    .children()
                    .filter(child -> !others.contains(child))
                    .forEach(ProcessHandle::destroyForcibly);
        }
    }

    private static Options options(Subject subject, String operation, Duration iteration) {
        TimeValue each = TimeValue.milliseconds(Math.max(1, iteration.toMillis()));
        return new OptionsBuilder()
                .include(Pattern.quote(PrimitiveBenchmark.class.getName() + "." + operation) + "$")
                .param("algorithm", subject.name())
                .param("engine", subject.engine())
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.MILLISECONDS)
                .forks(1)
                .jvmArgs(Preset.PLAIN.javaOptions().toArray(String[]::new))
                .warmupIterations(WARM_UPS)
                .warmupTime(each)
                .measurementIterations(MEASURED)
                .measurementTime(each)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
    }
}
