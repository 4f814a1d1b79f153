package io.pqtrust.e2e.faults;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.client.RefusedException;
import io.pqtrust.e2e.faults.ClientHistory.View;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Several clients at once: they issue, revoke, enrol and exchange, and ask each view about the users who were revoked. */
final class Load implements AutoCloseable {
    private final Clients clients;
    private final List<Thread> threads = new ArrayList<>();
    private final List<String> watched = new CopyOnWriteArrayList<>();
    private final Random seeds;
    private volatile boolean running = true;

    Load(Clients clients, long seed) {
        this.clients = clients;
        this.seeds = new Random(seed);
        for (String profile : List.of("identity", "private")) {
            repeat(Duration.ofMillis(600), random -> {
                String serial = clients.issue(profile);
                if (random.nextInt(3) == 0) {
                    clients.revoke(serial);
                }
            });
        }
        repeat(Duration.ofMillis(800), _ -> clients.exchange());
        repeat(Duration.ofSeconds(2), _ -> {
            String user = clients.enroll().identity().serial().toString();
            watched.add(user);
            clients.revoke(user);
        });
        for (View view : View.values()) {
            repeat(Duration.ofMillis(500), random -> {
                if (!watched.isEmpty()) {
                    // Mostly the newest few, whose revocations a fault may have caught on their way.
                    int among = random.nextInt(4) == 0 ? watched.size() : Math.min(3, watched.size());
                    clients.look(view, watched.get(watched.size() - 1 - random.nextInt(among)));
                }
            });
        }
    }

    /** Lets each client finish what it is doing. */
    @Override
    public void close() throws InterruptedException {
        running = false;
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static boolean isRefusal(RuntimeException failure) {
        return failure instanceof Clients.Refusal
                || (failure instanceof RefusedException refusal && !refusal.is(ProblemCode.INTERNAL));
    }

    private void repeat(Duration meanPause, Consumer<Random> act) {
        var random = new Random(seeds.nextLong());
        threads.add(Thread.ofPlatform().daemon().start(() -> {
            while (running) {
                int clockFaults = clients.clockFaults.get();
                try {
                    act.accept(random);
                } catch (RuntimeException e) {
                    boolean clockWasWrong = clockFaults % 2 == 1 || clockFaults != clients.clockFaults.get();
                    // A service whose clock is wrong may refuse what is sound, and a refusal acknowledges nothing.
                    if (!(clockWasWrong && isRefusal(e))) {
                        clients.journal.surprises().add(e.toString());
                    }
                }
                LockSupport.parkNanos(random.nextLong(2 * meanPause.toNanos()));
            }
        }));
    }
}
