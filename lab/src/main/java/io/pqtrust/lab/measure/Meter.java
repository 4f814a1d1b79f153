package io.pqtrust.lab.measure;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Shares a time budget among operations. They run round-robin in short batches, so one may use an earlier one's output,
 * and noise affects all of them equally. The first half of the budget is warm-up.
 */
public final class Meter {
    public static final int LARGEST_BATCH = 256;

    private static final long BATCH_NANOS = Duration.ofMillis(20).toNanos();

    /** A first run may take this long only because it loads classes, and is then no reason not to repeat it. */
    private static final long LOADING_NANOS = Duration.ofSeconds(1).toNanos();

    /** Keeps the samples within a small heap, whatever the budget. */
    private static final int MOST_SAMPLES = 200_000;

    /** Warm-up goes on in this many steps of the budget, while the compiler is still at work. */
    private static final int EXTRA_STEPS = 8;

    private Meter() {}

    /** Every operation runs at least once, and with a budget of zero exactly once. */
    public static Map<String, Timing> measure(Duration budget, List<CheckedOperation<?>> trials) {
        long share = budget.toNanos() / trials.size();
        List<Series<?>> allSeries = trials.stream().<Series<?>>map(Series::new).toList();
        run(allSeries, 0);
        long tooSlow = budget.isZero() ? 0 : Math.max(share, LOADING_NANOS);
        List<Series<?>> repeatable =
                allSeries.stream().filter(series -> series.spent < tooSlow).toList();
        run(repeatable, share / 2);
        awaitCompiler(repeatable, share / EXTRA_STEPS);
        run(repeatable, share / 2);
        Map<String, Timing> timings = new LinkedHashMap<>();
        allSeries.forEach(series -> timings.put(series.trial.name(), series.watch.timing(repeatable.contains(series))));
        return timings;
    }

    private static void awaitCompiler(List<Series<?>> allSeries, long step) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        List<Series<?>> quick = allSeries.stream()
                .filter(series -> series.spent / series.watch.samples() < step)
                .toList();
        for (int i = 0; i < EXTRA_STEPS && compiler != null && !quick.isEmpty(); i++) {
            long before = compiler.getTotalCompilationTime();
            run(quick, step);
            long compiling = Duration.ofMillis(compiler.getTotalCompilationTime() - before)
                    .toNanos();
            if (compiling < step * quick.size() / 10) {
                return;
            }
        }
    }

    private static void run(List<Series<?>> allSeries, long nanosEach) {
        allSeries.forEach(Series::reset);
        List<Series<?>> running = new ArrayList<>(allSeries);
        while (!running.isEmpty()) {
            running.forEach(Series::runBatch);
            running.removeIf(series -> series.spent >= nanosEach || series.watch.samples() >= MOST_SAMPLES);
        }
    }

    private static final class Series<T> {
        private final CheckedOperation<T> trial;
        private Stopwatch watch = new Stopwatch();
        private long spent;
        private int batch = 1;

        Series(CheckedOperation<T> trial) {
            this.trial = trial;
        }

        void reset() {
            watch = new Stopwatch();
            spent = 0;
        }

        void runBatch() {
            long started = System.nanoTime();
            trial.prepare().run();
            watch.time(batch, trial.operation()).forEach(trial.check());
            long took = Math.max(1, System.nanoTime() - started);
            spent += took;
            batch = Math.clamp(batch * BATCH_NANOS / took, 1, LARGEST_BATCH);
        }
    }
}
