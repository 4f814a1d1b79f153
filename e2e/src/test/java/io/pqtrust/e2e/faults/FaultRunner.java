package io.pqtrust.e2e.faults;

import io.pqtrust.client.Service;
import io.pqtrust.e2e.faults.WriteFaults.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Strikes one fault after another under load, and times the way back from each. */
record FaultRunner(FaultStack testbed, Clients clients, long seed) {
    private static final Duration TARGET = Duration.ofSeconds(30);

    private record Outcome(Fault fault, Duration back) {}

    void run(int count, String only) throws InterruptedException {
        var random = new Random(seed);
        List<Fault> faults = new Faults(testbed, clients, random).draw(count, only);
        IO.println("Seed " + seed + ": " + count + " faults, on "
                + (testbed.isOnFabric() ? "Fabric" : "the local ledger"));
        List<Outcome> outcomes = new ArrayList<>();
        try (var _ = new Load(clients, seed)) {
            for (Fault fault : faults) {
                outcomes.add(suffer(fault, Duration.ofMillis(random.nextLong(1500, 8000))));
                IO.println("%3d  %-48s back in %s"
                        .formatted(
                                outcomes.size(),
                                fault,
                                seconds(outcomes.getLast().back())));
            }
        }
        testbed.awaitDrained();
        report(outcomes);
    }

    private Outcome suffer(Fault fault, Duration length) {
        try {
            fault.strike().accept(() -> {
                if (fault.sparesTheCa()) {
                    clients.revoke(clients.issue("identity"));
                }
                LockSupport.parkNanos(length.toNanos());
            });
            long ended = System.nanoTime();
            awaitService();
            var outcome = new Outcome(fault, Duration.ofNanos(System.nanoTime() - ended));
            fault.afterwards().run();
            testbed.replicas.ifPresent(Replicas::awaitAll);
            return outcome;
        } catch (RuntimeException e) {
            throw new AssertionError(
                    "the stack did not get over " + fault + "; the clients saw " + clients.journal.surprises(), e);
        }
    }

    /** Service is back when a new certificate, revocation and envelope have been anchored, and all before them too. */
    private void awaitService() {
        clients.revoke(clients.issue("identity"));
        clients.exchange();
        testbed.awaitDrained();
    }

    private void report(List<Outcome> outcomes) {
        List<Outcome> sorted =
                outcomes.stream().sorted(Comparator.comparing(Outcome::back)).toList();
        ClientHistory told = clients.journal;
        IO.println("Acknowledged: %d certificates, %d revocations, %d envelopes. Views were asked %d times."
                .formatted(
                        told.certificates().size(),
                        told.revocations().size(),
                        told.envelopes().size(),
                        told.sightings().size()));
        IO.println("Kinds of write that were failed: %d not stored, %d stored."
                .formatted(failed(Failure.NOT_STORED), failed(Failure.STORED)));
        IO.println("Back in service: median %s, longest %s (%s); %d of %d within %d s."
                .formatted(
                        seconds(sorted.get(sorted.size() / 2).back()),
                        seconds(sorted.getLast().back()),
                        sorted.getLast().fault(),
                        sorted.stream()
                                .filter(outcome -> outcome.back().compareTo(TARGET) <= 0)
                                .count(),
                        sorted.size(),
                        TARGET.toSeconds()));
    }

    private int failed(Failure way) {
        return Stream.of(Service.values())
                .flatMap(service -> Stream.of("postgres", "kafka").map(to -> testbed.link(service.toString(), to)))
                .mapToInt(link -> link.writes.failed(way).size())
                .sum();
    }

    private static String seconds(Duration time) {
        return "%.1f s".formatted(time.toMillis() / 1000.0);
    }
}
