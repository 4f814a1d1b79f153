package io.pqtrust.kit.queue;

import io.pqtrust.kit.telemetry.RequestTrace;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Runs long computations off the few threads that carry all calls, where the system shares the processors out fairly. */
public final class CpuPool {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("aside-", 1).daemon().factory());

    private CpuPool() {}

    /** The caller bounds how many run at once. */
    public static <T> T run(Supplier<T> work) {
        return run(THREADS, AnonymousWork.counted(work));
    }

    /** For work that has been counted already. */
    static <T> T runCounted(Supplier<T> work) {
        return run(THREADS, work);
    }

    static <T> T run(Executor threads, Supplier<T> work) {
        try {
            return CompletableFuture.supplyAsync(RequestTrace.carried(work), threads)
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
