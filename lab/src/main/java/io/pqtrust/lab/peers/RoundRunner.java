package io.pqtrust.lab.peers;

import io.pqtrust.devstack.PrivateFiles;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs one CA's rounds as a closed loop: each client sends its next request as soon as it has the last response. */
final class RoundRunner {
    private static final String CLIENT = "client";
    /** Bounds the memory for a round. One that runs out of requests ends early, and is timed to that end. */
    private static final int MAX_ORDERS = 100_000;

    private static final double SPARE = 1.4;

    private final CaUnderTest contender;
    private final int clients;
    private final String run = PrivateFiles.randomHex(4);
    private final AtomicLong numbers = new AtomicLong();
    private final Set<String> issued = ConcurrentHashMap.newKeySet();
    private final List<PreparedRequest> unsent = new ArrayList<>();
    private double bestRate = 200;

    RoundRunner(CaUnderTest contender, int clients) {
        this.contender = contender;
        this.clients = clients;
    }

    CaUnderTest contender() {
        return contender;
    }

    /** Has the rounds prepare enough requests for this rate. */
    void expect(double perSecond) {
        bestRate = Math.max(bestRate, perSecond);
    }

    /** @param beforeStart runs when the requests are ready */
    Round round(Duration length, Runnable beforeStart) {
        int wanted = Math.clamp((long) (bestRate * SPARE * length.toMillis() / 1000), clients, MAX_ORDERS);
        unsent.addAll(IntStream.range(unsent.size(), wanted)
                .parallel()
                .mapToObj(_ -> contender.prepare("user-" + run + "-" + numbers.incrementAndGet()))
                .toList());
        // The answers wait outside the heap, and the requests are moved now, so that no collection pauses the clients
        // for long.
        try (Arena arena = Arena.ofShared()) {
            System.gc();
            beforeStart.run();
            var volley = new Burst(arena);
            Round round = volley.fire(length);
            volley.check(round.latencies().size());
            unsent.subList(0, round.latencies().size()).clear();
            expect(round.perSecond());
            return round;
        } catch (IOException | RuntimeException e) {
            throw new ComparisonException(contender.name() + ": " + e.getMessage(), e);
        }
    }

    private final class Burst {
        private final Arena arena;
        private final MemorySegment[] answers = new MemorySegment[unsent.size()];
        private final long[] latencies = new long[unsent.size()];
        private final AtomicInteger next = new AtomicInteger();
        private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

        Burst(Arena arena) {
            this.arena = arena;
        }

        Round fire(Duration length) throws IOException {
            List<ClientConnection> lines = new ArrayList<>();
            try {
                while (lines.size() < clients) {
                    lines.add(contender.connect());
                }
                var servers = new CpuClock(contender.processes());
                var client = new CpuClock(Map.of(CLIENT, ProcessHandle.current()));
                long start = System.nanoTime();
                try (ExecutorService threads = Executors.newFixedThreadPool(clients)) {
                    lines.forEach(line -> threads.execute(() -> sendUntil(start + length.toNanos(), line)));
                }
                long end = System.nanoTime();
                Map<String, Duration> ownTime = client.read();
                Exception failed = failure.get();
                if (failed != null) {
                    throw new ComparisonException("a request failed: " + failed.getMessage(), failed);
                }
                contender.drain();
                Duration drain = Duration.ofNanos(System.nanoTime() - end);
                Map<String, Duration> cpu = new LinkedHashMap<>(servers.read());
                cpu.putAll(ownTime);
                List<Long> measured = Arrays.stream(latencies, 0, Math.min(next.get(), latencies.length))
                        .boxed()
                        .toList();
                return new Round(measured, Duration.ofNanos(end - start), drain, cpu);
            } finally {
                for (ClientConnection line : lines) {
                    line.close();
                }
            }
        }

        private void sendUntil(long deadline, ClientConnection line) {
            try {
                do {
                    int index = next.getAndIncrement();
                    if (index >= answers.length) {
                        return;
                    }
                    long sent = System.nanoTime();
                    byte[] answer = line.send(unsent.get(index).request());
                    latencies[index] = System.nanoTime() - sent;
                    answers[index] = arena.allocateFrom(ValueLayout.JAVA_BYTE, answer);
                } while (failure.get() == null && System.nanoTime() - deadline < 0);
            } catch (IOException | RuntimeException e) {
                failure.compareAndSet(null, e);
            }
        }

        void check(int count) {
            IntStream.range(0, count).parallel().forEach(index -> {
                String serial = contender.check(unsent.get(index), answers[index].toArray(ValueLayout.JAVA_BYTE));
                if (!issued.add(serial)) {
                    throw new ComparisonException("serial " + serial + " was given twice");
                }
            });
        }
    }
}
