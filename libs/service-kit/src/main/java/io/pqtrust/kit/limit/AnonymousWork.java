package io.pqtrust.kit.limit;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Meters one call's costly work, and bills it to the caller's address unless the caller proves who it is. */
public final class AnonymousWork {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final Runnable permit;
    private final LongConsumer account;

    // A call waits for each step that another thread does for it, so these are never used by two at once.
    private boolean permitted;
    private boolean waived;
    private boolean timing;
    private long nanos;

    /**
     * @param permit is run before the call's first costly step, and throws to refuse it
     * @param account is told the nanoseconds that the steps took
     */
    AnonymousWork(Runnable permit, LongConsumer account) {
        this.permit = permit;
        this.account = account;
    }

    public void waive() {
        waived = true;
    }

    /** Counts a step that cannot be timed here, at a set price. It may be refused. */
    public void charge(Duration price) {
        if (isMetered()) {
            begin();
            nanos += price.toNanos();
        }
    }

    /** The same step, timed on whichever thread runs it. It may be refused now, before it waits for anything. */
    public <T> Supplier<T> metered(Supplier<T> step) {
        if (!isMetered()) {
            return step;
        }
        begin();
        return () -> time(step);
    }

    public void bill() {
        if (!waived && nanos > 0) {
            account.accept(nanos);
        }
    }

    /** A step inside another, like a half of a paired key, is in that one's time already. */
    private boolean isMetered() {
        return !waived && !timing;
    }

    private void begin() {
        if (!permitted) {
            permit.run();
            permitted = true;
        }
    }

    private <T> T time(Supplier<T> step) {
        timing = true;
        long start = now();
        try {
            return step.get();
        } finally {
            nanos += now() - start;
            timing = false;
        }
    }

    /** Processor time, so that a busy machine makes no step dearer. The JVM keeps none for a virtual thread. */
    private static long now() {
        long processor = THREADS.isCurrentThreadCpuTimeSupported() ? THREADS.getCurrentThreadCpuTime() : -1;
        return processor < 0 ? System.nanoTime() : processor;
    }
}
