package io.pqtrust.kit.telemetry;

import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.stream.LongStream;

/** Histograms' bounds. They are few and fixed, since each is a series for every set of labels. */
public final class HistogramBuckets {
    private HistogramBuckets() {}

    /** From 10 microseconds to 25 seconds: an ML-KEM operation at one end, a McEliece key at the other. */
    public static Timer.Builder work(String name) {
        return timer(name, Duration.ofNanos(10_000), Duration.ofSeconds(25));
    }

    /** From 10 milliseconds to 1,000 seconds, for what waits on the ledger. */
    public static Timer.Builder waiting(String name) {
        return timer(name, Duration.ofMillis(10), Duration.ofSeconds(1000));
    }

    /** The powers of two from {@code least} to {@code most}. */
    public static double[] doubling(long least, long most) {
        return LongStream.iterate(least, bound -> bound <= most, bound -> 2 * bound)
                .asDoubleStream()
                .toArray();
    }

    private static Timer.Builder timer(String name, Duration least, Duration most) {
        return Timer.builder(name)
                .serviceLevelObjectives(
                        LongStream.iterate(least.toNanos(), decade -> decade <= most.toNanos(), decade -> 10 * decade)
                                .flatMap(decade -> LongStream.of(decade, decade * 5 / 2, decade * 5))
                                .filter(nanos -> nanos <= most.toNanos())
                                .mapToObj(Duration::ofNanos)
                                .toArray(Duration[]::new));
    }
}
