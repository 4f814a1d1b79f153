package io.pqtrust.e2e;

import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.WalletPasswords;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/**
 * The client of {@link CapacityBenchmark}. It uses only the documented SDK, with its defaults, so that its source runs
 * on any release's jars. For each line such as {@code exchange 10} it works for that many seconds, and prints how much it did.
 */
final class SdkLoad {
    static final int PAIRS = 32;

    private SdkLoad() {}

    static void main() {
        // A password costs time only when a wallet is opened, which is not measured.
        try (PqTrust client = PqTrust.builder()
                .environment(System.getenv())
                .walletPasswords(WalletPasswords.none())
                .build()) {
            List<Session> users = IntStream.range(0, 2 * PAIRS)
                    .mapToObj(number -> "user-" + number)
                    .gather(Gatherers.mapConcurrent(4, name -> {
                        client.enroll(name, EnrollmentOptions.of("O=Example,CN=" + name));
                        return client.session(name);
                    }))
                    .toList();
            for (String line = IO.readln(); line != null; line = IO.readln()) {
                String[] words = line.split(" ", -1);
                IntConsumer work = words[0].equals("login")
                        ? pair -> login(users.get(pair))
                        : pair -> exchange(users.get(pair), users.get(PAIRS + pair));
                IO.println(repeat(work, Duration.ofSeconds(Long.parseLong(words[1]))));
            }
        }
    }

    /** Has each pair work without pause, and returns how often they did in all. */
    static int repeat(IntConsumer work, Duration length) {
        long end = System.nanoTime() + length.toNanos();
        return IntStream.range(0, PAIRS)
                .boxed()
                .gather(Gatherers.mapConcurrent(PAIRS, pair -> {
                    int done = 0;
                    for (; System.nanoTime() - end < 0; done++) {
                        work.accept(pair);
                    }
                    return done;
                }))
                .mapToInt(done -> done)
                .sum();
    }

    private static void exchange(Session sender, Session recipient) {
        SharedKey sent = sender.send(recipient.wallet().identity().serial());
        SharedKey received = recipient.receive(sent.id());
        recipient.acknowledge(received);
        if (!received.key().equals(sent.key()) || !sent.isForwardSecret()) {
            throw new IllegalStateException("envelope " + sent.id() + " gave another key, or is not forward secret");
        }
    }

    private static void login(Session user) {
        if (!user.login("benchmark").expiresAt().isAfter(Instant.now())) {
            throw new IllegalStateException("a login gave a token that has expired");
        }
    }
}
