package io.pqtrust.loadtest;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** An open-loop scheduler: it starts each visit on time, however many earlier ones are still waiting for a response. */
final class OpenLoopScheduler implements AutoCloseable {
    /** Keeps a stalled stack from exhausting the client. */
    static final int MOST_AT_ONCE = 2000;

    private final StepStatistics statistics;
    private final Semaphore room = new Semaphore(MOST_AT_ONCE);
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

    OpenLoopScheduler(StepStatistics statistics) {
        this.statistics = statistics;
    }

    /** Spreads the visits evenly over the time, and returns when all have ended. */
    static void run(List<Visit> visits, Duration length, StepStatistics statistics) {
        try (var arrivals = new OpenLoopScheduler(statistics)) {
            long start = System.nanoTime();
            for (int index = 0; index < visits.size(); index++) {
                long due = start + length.toNanos() / visits.size() * index;
                while (due - System.nanoTime() > 0) {
                    LockSupport.parkNanos(due - System.nanoTime());
                }
                arrivals.start(visits.get(index), due, (_, _, _) -> {}, () -> {});
            }
        }
    }

    void start(Visit visit, long due, Stopwatch.Listener listener, Runnable afterwards) {
        if (!room.tryAcquire()) {
            statistics.problem("visit not started, since " + MOST_AT_ONCE + " were waiting for answers", "");
            afterwards.run();
            return;
        }
        threads.execute(() -> {
            try {
                visit.run(new Stopwatch(statistics, listener, due));
            } catch (StepFailedException counted) {
                // The later steps needed this one's answer.
            } catch (RuntimeException | Error e) {
                statistics.problem("a fault in the load test", e.toString());
            } finally {
                room.release();
                afterwards.run();
            }
        });
    }

    @Override
    public void close() {
        threads.close();
    }
}
