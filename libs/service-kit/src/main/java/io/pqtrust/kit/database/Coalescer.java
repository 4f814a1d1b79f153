package io.pqtrust.kit.database;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets concurrent callers share one database query or commit. A batch starts only after all of its callers have
 * joined, so none gets a result from before it asked. A lone caller waits for nobody.
 */
final class Coalescer<T, R> {
    /** A batch waits at most this long for the previous one, so a hung connection blocks only its own callers. */
    private static final Duration MAX_WAIT = Duration.ofSeconds(1);

    private record Batch<T, R>(List<T> items, CompletableFuture<R> result) {}

    private final Function<List<T>, R> action;
    private @Nullable Batch<T, R> open;
    private CompletableFuture<?> newest = CompletableFuture.completedFuture(null);

    Coalescer(Function<List<T>, R> action) {
        this.action = action;
    }

    /** Returns the result of the batch, or throws its failure. The first caller in a batch runs it. */
    R join(T item) {
        return join(item, () -> {});
    }

    /** @param joined runs as soon as the item has its place, behind all that joined earlier */
    R join(T item, Runnable joined) {
        Batch<T, R> batch;
        CompletableFuture<?> previous = null;
        synchronized (this) {
            if (open == null) {
                open = new Batch<>(new ArrayList<>(), new CompletableFuture<>());
                previous = newest;
                newest = open.result();
            }
            batch = open;
            batch.items().add(item);
        }
        joined.run();
        if (previous != null) {
            run(batch, previous);
        }
        try {
            return batch.result().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // Only the size of a batch depends on the yield.
    private void run(Batch<T, R> batch, CompletableFuture<?> previous) {
        if (!previous.isDone()) {
            previous.handle((_, _) -> true)
                    .completeOnTimeout(false, MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
        if (Thread.currentThread().isVirtual()) {
            // Callers that are ready to run, such as those woken together, join first. It costs an idle replica
            // nothing.
            Thread.yield();
        }
        synchronized (this) {
            open = null;
        }
        try {
            batch.result().complete(action.apply(batch.items()));
        } catch (RuntimeException | Error e) {
            batch.result().completeExceptionally(e);
        }
    }
}
