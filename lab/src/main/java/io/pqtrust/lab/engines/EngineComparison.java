package io.pqtrust.lab.engines;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Locale;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Runs {@link IssuanceBenchmark} on both engines and prints how they compare. Arguments are JMH's options. */
public final class EngineComparison {
    private EngineComparison() {}

    public static void main(String[] args) throws CommandLineOptionException, RunnerException {
        Collection<RunResult> results = new Runner(new OptionsBuilder()
                        .parent(new CommandLineOptions(args))
                        .include(IssuanceBenchmark.class.getName())
                        .shouldFailOnError(true)
                        .build())
                .run();
        Cost slow = Cost.of(results, "bouncyCastle");
        Cost fast = Cost.of(results, "nativeEngine");
        System.out.printf("%n%-32s %10s %10s%n", "Verify a CSR, sign a certificate", "elapsed", "thread CPU");
        row("bouncycastle (microseconds)", slow.elapsed, slow.cpu);
        row("native (microseconds)", fast.elapsed, fast.cpu);
        row("ratio", slow.elapsed / fast.elapsed, slow.cpu / fast.cpu);
    }

    private static void row(String label, double elapsed, double cpu) {
        System.out.printf(Locale.ROOT, "%-32s %10.2f %10.2f%n", label, elapsed, cpu);
    }

    /** Microseconds for one certificate. */
    private record Cost(double elapsed, double cpu) {
        static Cost of(Collection<RunResult> results, String method) {
            RunResult result = results.stream()
                    .filter(candidate -> candidate.getParams().getBenchmark().endsWith("." + method))
                    .findFirst()
                    .orElseThrow(() -> new IllegalStateException(method + " did not run"));
            return new Cost(
                    result.getPrimaryResult().getScore(),
                    total(result, "cpuNanos") / total(result, "certificates") / 1000);
        }

        private static double total(RunResult result, String counter) {
            return requireNonNull(result.getSecondaryResults().get(counter)).getScore();
        }
    }
}
