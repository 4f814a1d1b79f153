package io.pqtrust.e2e;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Starts the same work on several threads at one moment. */
final class Race {
    interface Racer<T> {
        T run(int number) throws Exception;
    }

    private Race() {}

    /** The results, by the racers' numbers. */
    static <T> List<T> of(int count, Racer<T> racer) {
        var start = new CyclicBarrier(count);
        List<Callable<T>> racers = IntStream.range(0, count)
                .<Callable<T>>mapToObj(number -> () -> {
                    start.await();
                    return racer.run(number);
                })
                .toList();
        try (ExecutorService threads = Executors.newFixedThreadPool(count)) {
            List<Future<T>> finished = threads.invokeAll(racers);
            for (Future<T> result : finished) {
                result.get();
            }
            return finished.stream().map(Future::resultNow).toList();
        } catch (InterruptedException | ExecutionException e) {
            throw new AssertionError(e);
        }
    }
}
