package io.pqtrust.client.internal.transport;

import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.UnreachableException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Carries one stream's events from a transport's thread to their reader. While it is full, the transport waits. */
public final class EventQueue<R> implements AutoCloseable {
    private static final int CAPACITY = 16;
    private static final long RECHECK_MILLIS = 200;

    private final BlockingQueue<Supplier<R>> events = new ArrayBlockingQueue<>(CAPACITY);
    private volatile boolean closed;
    private volatile Runnable cancel = () -> {};

    void onClose(Runnable cancel) {
        this.cancel = cancel;
    }

    public void add(R event) {
        put(() -> event);
    }

    /** A stream has no proper end, so even one that the service completes ends with a failure. */
    public void end(PqTrustException failure) {
        put(() -> {
            throw failure;
        });
    }

    /** Empty if nothing comes in time. Throws what ended the stream, once all before it has been taken. */
    public Optional<R> poll(Duration wait) {
        try {
            return Optional.ofNullable(events.poll(wait.toNanos(), TimeUnit.NANOSECONDS))
                    .map(Supplier::get);
        } catch (InterruptedException e) {
            throw UnreachableException.interrupted(e);
        }
    }

    @Override
    public void close() {
        closed = true;
        cancel.run();
    }

    private void put(Supplier<R> event) {
        try {
            boolean taken = false;
            while (!closed && !taken) {
                taken = events.offer(event, RECHECK_MILLIS, TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException e) {
            // Nothing after a lost event may be delivered.
            closed = true;
            Thread.currentThread().interrupt();
        }
    }
}
