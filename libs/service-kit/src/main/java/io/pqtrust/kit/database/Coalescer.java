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
 * Lets callers who arrive together share one trip to the database. A round starts only after each of its callers has
 * arrived, so none is given an answer from before it asked. A lone caller waits for nobody.
 */
final class Coalescer<T, R> {
    /** A round waits this long for the one before it, so a connection that hangs holds up only its own callers. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private record Round<T, R>(List<T> items, CompletableFuture<R> result) {}

    private final Function<List<T>, R> trip;
    private @Nullable Round<T, R> boarding;
    private CompletableFuture<?> newest = CompletableFuture.completedFuture(null);

    Coalescer(Function<List<T>, R> trip) {
        this.trip = trip;
    }

    /** Returns what the trip did, or throws what it threw. The round's first caller makes it. */
    R join(T item) {
        Round<T, R> round;
        CompletableFuture<?> ahead = null;
        synchronized (this) {
            if (boarding == null) {
                boarding = new Round<>(new ArrayList<>(), new CompletableFuture<>());
                ahead = newest;
                newest = boarding.result();
            }
            round = boarding;
            round.items().add(item);
        }
        if (ahead != null) {
            lead(round, ahead);
        }
        try {
            return round.result().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private void lead(Round<T, R> round, CompletableFuture<?> ahead) {
        if (!ahead.isDone()) {
            ahead.handle((_, _) -> true)
                    .completeOnTimeout(false, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
        synchronized (this) {
            boarding = null;
        }
        try {
            round.result().complete(trip.apply(round.items()));
        } catch (RuntimeException | Error e) {
            round.result().completeExceptionally(e);
        }
    }
}
