package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A key that {@link Session#sendAsync} is sending. It gives the key only once the envelope is anchored. Any thread may
 * wait on it, as often as it likes.
 */
public final class PendingKey {
    private final CompletableFuture<SharedKey> outcome;

    PendingKey(CompletableFuture<SharedKey> outcome) {
        this.outcome = outcome;
    }

    /** Whether the send has succeeded or failed, so that {@link #await()} does not block. */
    public boolean isDone() {
        return outcome.isDone();
    }

    /** Waits, and then returns or throws what {@link Session#send} would have. An interrupt ends only the wait. */
    public SharedKey await() {
        return await(Duration.ofNanos(Long.MAX_VALUE)).orElseThrow();
    }

    /** As {@link #await()}, but empty if the send is still under way after this long. It then goes on. */
    public Optional<SharedKey> await(Duration limit) {
        Arguments.required(limit, "limit");
        try {
            return Optional.of(outcome.get(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS));
        } catch (TimeoutException e) {
            return Optional.empty();
        } catch (InterruptedException e) {
            throw UnreachableException.interrupted(e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) e.getCause();
        }
    }

    /**
     * For callbacks, and for waiting on many sends. A callback may run on a thread that sends, so it must not wait for
     * another send. Cancelling or completing the future does not affect the send.
     */
    public CompletableFuture<SharedKey> toCompletableFuture() {
        return outcome.copy();
    }

    @Override
    public String toString() {
        if (!outcome.isDone()) {
            return "pending key";
        }
        return outcome.isCompletedExceptionally()
                ? "failed send"
                : outcome.join().toString();
    }
}
