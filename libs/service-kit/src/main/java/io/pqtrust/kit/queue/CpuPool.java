package io.pqtrust.kit.queue;

import io.opentelemetry.context.Context;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Runs long computations on platform threads, so that they do not hold the few carriers of all virtual threads. */
public final class CpuPool {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("cpu-pool-", 1).daemon().factory());

    private CpuPool() {}

    /** The caller bounds how many run at once. */
    public static <T> T execute(Supplier<T> work) {
        return run(THREADS, work);
    }

    static <T> T run(Executor threads, Supplier<T> work) {
        try {
            return CompletableFuture.supplyAsync(Context.current().wrapSupplier(work), threads)
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
