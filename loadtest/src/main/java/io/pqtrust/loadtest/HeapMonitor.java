package io.pqtrust.loadtest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.devstack.RunningStack;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Samples each service's heap after a full collection. A service that restarts, as on running out of memory, fails it. */
final class HeapMonitor {
    /** By default, three full collections in four leave up to 5% of the old generation dead, which would count as live. */
    static final String JAVA_OPTIONS = "-Xms256m -Xmx256m -XX:+UseSerialGC -XX:MarkSweepDeadRatio=0";

    private static final List<String> SERVICES = List.of("ca-service", "kex-service", "ledger-adapter");
    private static final Pattern TOTAL = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");

    private HeapMonitor() {}

    static CompletableFuture<List<HeapHistory>> start(RunningStack stack, Duration length) {
        List<ProcessHandle> processes = SERVICES.stream().map(stack::process).toList();
        List<HeapHistory> histories = SERVICES.stream()
                .map(service -> new HeapHistory(service, new ArrayList<>()))
                .toList();
        long start = System.nanoTime();
        return CompletableFuture.supplyAsync(
                () -> {
                    for (int sample = 1; sample <= HeapHistory.SAMPLES; sample++) {
                        long due = start + length.toNanos() / HeapHistory.SAMPLES * sample;
                        while (due - System.nanoTime() > 0) {
                            LockSupport.parkNanos(due - System.nanoTime());
                        }
                        for (int index = 0; index < SERVICES.size(); index++) {
                            histories.get(index).samples().add(liveBytes(SERVICES.get(index), processes.get(index)));
                        }
                    }
                    return histories;
                },
                Thread::startVirtualThread);
    }

    private static long liveBytes(String service, ProcessHandle process) {
        if (!process.isAlive()) {
            throw new IllegalStateException(service + " ended under the load");
        }
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        try {
            // The histogram is taken after a full collection, within the same pause.
            Process histogram = new ProcessBuilder(jcmd, Long.toString(process.pid()), "GC.class_histogram")
                    .redirectErrorStream(true)
                    .start();
            String output = new String(histogram.getInputStream().readAllBytes(), UTF_8);
            Matcher total = TOTAL.matcher(output);
            if (!total.find()) {
                throw new IllegalStateException("jcmd did not measure " + service + ": " + output.strip());
            }
            return Long.parseLong(total.group(1));
        } catch (IOException e) {
            throw new UncheckedIOException("cannot run " + jcmd, e);
        }
    }
}
