package io.pqtrust.kit.queue;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * The costly work of a call that came without a token. Every use of a key and every password's hash is counted here,
 * so no route can forget to. The count is dropped if the caller goes on to prove who it is.
 */
public final class AnonymousWork {
    private static final ScopedValue<AnonymousWork> CURRENT = ScopedValue.newInstance();
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    // A call waits for each step that another thread does for it, so these are never used by two at once.
    private final Runnable permit;
    private boolean permitted;
    private boolean proven;
    private boolean timing;
    private long nanos;

    private AnonymousWork(Runnable permit) {
        this.permit = permit;
    }

    /**
     * Runs a call, and counts its costly steps.
     *
     * @param permit is run before the call's first costly step, and throws to refuse it
     * @param bill is told the nanoseconds that the steps took
     */
    public static <R> R during(Runnable permit, LongConsumer bill, Supplier<R> call) {
        var work = new AnonymousWork(permit);
        try {
            return ScopedValue.where(CURRENT, work).call(call::get);
        } finally {
            if (!work.proven && work.nanos > 0) {
                bill.accept(work.nanos);
            }
        }
    }

    /** Says that the caller has shown a key, a password or a code, so this call is no stranger's. */
    public static void proven() {
        if (CURRENT.isBound()) {
            CURRENT.get().proven = true;
        }
    }

    /** Counts a step that cannot be timed here, at a set price. It may be refused. */
    public static void spend(Duration price) {
        if (isCounted()) {
            CURRENT.get().begin().nanos += price.toNanos();
        }
    }

    /** The same step, counted on whichever thread runs it. It may be refused now, before it waits for anything. */
    public static <T> Supplier<T> counted(Supplier<T> step) {
        if (!isCounted()) {
            return step;
        }
        AnonymousWork work = CURRENT.get().begin();
        return () -> work.time(step);
    }

    /** A step inside another, like a half of a paired key, is in that one's time already. */
    private static boolean isCounted() {
        return CURRENT.isBound() && !CURRENT.get().proven && !CURRENT.get().timing;
    }

    private AnonymousWork begin() {
        if (!permitted) {
            permit.run();
            permitted = true;
        }
        return this;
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
