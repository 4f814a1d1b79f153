package io.pqtrust.client.internal.enrollment;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Renews the certificates of sessions that make no calls. It keeps no session from being garbage collected, and has a
 * thread only while there is a session.
 */
public final class RenewalTimer implements AutoCloseable {
    /** A check reads only the clock, unless a renewal is due. */
    private static final Duration PERIOD = Duration.ofSeconds(10);

    private final Set<Runnable> sessions = Collections.newSetFromMap(new WeakHashMap<>());
    private final ScheduledThreadPoolExecutor executor = new ScheduledThreadPoolExecutor(1, task -> {
        var thread = new Thread(task, "pqtrust-renewal");
        thread.setDaemon(true);
        return thread;
    });
    private boolean scheduled;

    public RenewalTimer() {
        executor.setKeepAliveTime(PERIOD.toMillis(), TimeUnit.MILLISECONDS);
        executor.allowCoreThreadTimeOut(true);
        executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** Runs the check for as long as its session holds it. */
    public synchronized void add(Runnable check) {
        sessions.add(check);
        scheduleCheck();
    }

    /** Lets a renewal that is under way go on, since an interrupt would close the wallet's files. */
    @Override
    public synchronized void close() {
        executor.shutdown();
    }

    private synchronized void scheduleCheck() {
        if (!scheduled && !sessions.isEmpty() && !executor.isShutdown()) {
            scheduled = true;
            var unused = executor.schedule(this::check, PERIOD.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void check() {
        List<Runnable> open;
        synchronized (this) {
            scheduled = false;
            open = List.copyOf(sessions);
        }
        try {
            open.forEach(Runnable::run);
        } finally {
            scheduleCheck();
        }
    }
}
