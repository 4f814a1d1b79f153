package io.pqtrust.kit.telemetry;

import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.stream.LongStream;

/** Histograms' bounds. They are few and fixed, since each is a series for every set of labels. */
public final class HistogramBuckets {
    /** The bounds within a decade, in hundredths. */
    private static final long[] COARSE = {100, 250, 500};

    private static final long[] FINE = {100, 125, 160, 200, 250, 320, 400, 500, 630, 800};

    private HistogramBuckets() {}

    /**
     * From 1 microsecond to 25 seconds: an ML-KEM operation at one end, a McEliece key at the other. Bounds are about a
     * quarter apart, which is less than the parameter sets of ML-KEM or ML-DSA are.
     */
    public static Timer.Builder keyOperation(String name) {
        return timer(name, Duration.ofNanos(1_000), Duration.ofSeconds(25), FINE);
    }

    /** From 10 microseconds to 25 seconds. */
    public static Timer.Builder work(String name) {
        return timer(name, Duration.ofNanos(10_000), Duration.ofSeconds(25), COARSE);
    }

    /** From 10 milliseconds to 1,000 seconds, for what waits on the ledger. */
    public static Timer.Builder waiting(String name) {
        return timer(name, Duration.ofMillis(10), Duration.ofSeconds(1000), COARSE);
    }

    /** The powers of two from {@code least} to {@code most}. */
    public static double[] doubling(long least, long most) {
        return LongStream.iterate(least, bound -> bound <= most, bound -> 2 * bound)
                .asDoubleStream()
                .toArray();
    }

    private static Timer.Builder timer(String name, Duration least, Duration most, long[] steps) {
        return Timer.builder(name)
                .serviceLevelObjectives(
                        LongStream.iterate(least.toNanos(), decade -> decade <= most.toNanos(), decade -> 10 * decade)
                                .flatMap(decade -> LongStream.of(steps).map(step -> decade * step / 100))
                                .filter(nanos -> nanos <= most.toNanos())
                                .mapToObj(Duration::ofNanos)
                                .toArray(Duration[]::new));
    }
}
