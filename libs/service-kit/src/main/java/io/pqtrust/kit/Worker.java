package io.pqtrust.kit;

import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.GroupCommit;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.NestedExceptionUtils;

/** A background loop that lives as long as the service. A step that fails is tried again, so an outage ends nothing. */
public abstract class Worker implements SmartLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Duration FIRST_RETRY = Duration.ofMillis(100);
    private static final Duration LAST_RETRY = Duration.ofSeconds(3);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);

    private final String name;
    private final Duration idle;
    private final Semaphore wakeUps = new Semaphore(0);
    private volatile @Nullable Thread thread;
    private volatile @Nullable String failure;

    /** After a step with nothing to do, the loop sleeps for {@code idle} or until it is woken. */
    protected Worker(String name, Duration idle) {
        this.name = name;
        this.idle = idle;
    }

    /** Does some work, and returns whether there may be more. */
    protected abstract boolean step();

    /** Lets go of connections, after a failed step and at the end. */
    protected void release() {}

    /** Why the last step failed, if it did. */
    public final Optional<String> failure() {
        return Optional.ofNullable(failure);
    }

    /** Wakes the loop, as soon as this thread's transaction, if it has one, has committed. */
    public final void wake() {
        GroupCommit.afterCommit(CallContext.internal(), wakeUps::release);
    }

    /** Wakes the loop at once, for a caller that has committed already. */
    protected final void wakeNow() {
        wakeUps.release();
    }

    /** How long to sleep after a step with nothing to do, unless woken. */
    protected Duration idle() {
        return idle;
    }

    @Override
    public final void start() {
        Thread started = Thread.ofPlatform().name(name).daemon().unstarted(this::loop);
        thread = started;
        started.start();
    }

    @Override
    public final void stop() {
        Thread running = thread;
        thread = null;
        if (running != null) {
            running.interrupt();
            try {
                running.join(STOP_TIMEOUT);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public final boolean isRunning() {
        return thread != null;
    }

    /** Starts before the servers, and stops after they have drained. */
    @Override
    public final int getPhase() {
        return 0;
    }

    private void loop() {
        Duration retry = FIRST_RETRY;
        try {
            while (isRunning()) {
                wakeUps.drainPermits();
                if (attempt()) {
                    retry = FIRST_RETRY;
                } else {
                    Thread.sleep(retry);
                    retry = Collections.min(List.of(retry.multipliedBy(2), LAST_RETRY));
                }
            }
        } catch (InterruptedException e) {
            LOG.debug("{} is stopping", name);
        } finally {
            releaseQuietly();
        }
    }

    private boolean attempt() throws InterruptedException {
        try {
            boolean more = step();
            if (failure != null) {
                LOG.info("{} works again", name);
                failure = null;
            }
            if (!more) {
                wakeUps.tryAcquire(idle().toMillis(), TimeUnit.MILLISECONDS);
            }
            return true;
        } catch (RuntimeException e) {
            String cause = NestedExceptionUtils.getMostSpecificCause(e).toString();
            if (isRunning() && failure == null) {
                LOG.warn("{} failed, and keeps trying", name, e);
            }
            failure = cause;
            releaseQuietly();
            return false;
        }
    }

    private void releaseQuietly() {
        // A pending interrupt would cut the closing short. The loop ends by isRunning, so nothing is lost with it.
        Thread.interrupted();
        try {
            release();
        } catch (RuntimeException e) {
            LOG.debug("{} could not close its connections", name, e);
        }
    }
}
