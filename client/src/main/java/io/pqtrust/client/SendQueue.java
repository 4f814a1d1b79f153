package io.pqtrust.client;

import io.pqtrust.api.ProblemCode;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the sends that one client's callers do not wait for. It has threads only while there is work. */
final class SendQueue {
    /** Each holds a prekey, and kex-service keeps track of at most 64 for one sender and recipient. */
    static final int AT_ONCE = 32;

    static final int CAPACITY = 10_000;

    private static final int IDLE_SECONDS = 10;

    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
            AT_ONCE, AT_ONCE, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> {
                var thread = new Thread(task, "pqtrust-send");
                thread.setDaemon(true);
                return thread;
            });

    /** A send stays here until its callbacks have run, since they may be what stores the key. */
    private final Set<Send> unfinished = new LinkedHashSet<>();

    private boolean closed;

    SendQueue() {
        pool.allowCoreThreadTimeOut(true);
    }

    synchronized PendingKey submit(Supplier<SharedKey> sending) {
        if (closed) {
            throw new RefusedException(ProblemCode.INVALID_REQUEST, "the client is closed, so nothing was sent");
        }
        if (unfinished.size() == CAPACITY) {
            throw new RefusedException(
                    ProblemCode.OVERLOADED,
                    "this client has " + CAPACITY + " unfinished sends, so nothing was sent; wait for some of them");
        }
        var send = new Send(sending);
        unfinished.add(send);
        pool.execute(send);
        return new PendingKey(send.outcome);
    }

    /**
     * Takes no more sends, waits for the others, and fails those that are left at the limit. No thread is interrupted,
     * since that would close a wallet that it is renewing.
     */
    void close(Duration limit) {
        for (Send send : drain(limit)) {
            boolean started = send.thread != null;
            send.outcome.completeExceptionally(new UnreachableException(
                            started
                                    ? "the client was closed before the envelope was anchored, so its key is withheld; send another"
                                    : "the client was closed before this send began, so nothing was sent",
                            null)
                    .inDoubt(started));
        }
    }

    private synchronized List<Send> drain(Duration limit) {
        closed = true;
        pool.shutdown();
        long began = System.nanoTime();
        try {
            // A callback that closes the client must not wait for itself.
            while (unfinished.stream().anyMatch(send -> !Thread.currentThread().equals(send.thread))) {
                long left = TimeUnit.NANOSECONDS.convert(limit) - (System.nanoTime() - began);
                if (left <= 0) {
                    break;
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        List<Send> abandoned = List.copyOf(unfinished);
        unfinished.clear();
        return abandoned;
    }

    private synchronized boolean begin(Send send) {
        if (!unfinished.contains(send)) {
            return false;
        }
        send.thread = Thread.currentThread();
        return true;
    }

    private synchronized void finish(Send send) {
        unfinished.remove(send);
        notifyAll();
    }

    private final class Send implements Runnable {
        final CompletableFuture<SharedKey> outcome = new CompletableFuture<>();
        volatile @Nullable Thread thread;

        private final Supplier<SharedKey> sending;

        Send(Supplier<SharedKey> sending) {
            this.sending = sending;
        }

        @Override
        public void run() {
            if (!begin(this)) {
                return;
            }
            try {
                outcome.complete(sending.get());
            } catch (RuntimeException | Error e) {
                outcome.completeExceptionally(e);
            } finally {
                finish(this);
            }
        }
    }
}
