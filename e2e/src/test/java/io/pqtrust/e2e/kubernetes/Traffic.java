package io.pqtrust.e2e.kubernetes;

import static io.pqtrust.e2e.kubernetes.CommandResult.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.WalletPasswords;
import io.pqtrust.pki.x509.Serial;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** A client on each protocol that enrols, exchanges a key and asks the ledger, over and over. Any failure ends it. */
final class Traffic implements AutoCloseable {
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final IdentityHashMap<Future<?>, AtomicInteger> rounds = new IdentityHashMap<>();
    private volatile boolean stopping;

    Traffic(Map<String, String> settings) {
        for (Protocol protocol : Protocol.values()) {
            var done = new AtomicInteger();
            rounds.put(threads.submit(() -> drive(settings, protocol, done)), done);
        }
    }

    /** Waits until each client has finished a round, and throws what any call has thrown. */
    void awaitRound() throws InterruptedException, ExecutionException {
        for (var client : rounds.entrySet()) {
            int before = client.getValue().get();
            await("a round of calls")
                    .until(() -> client.getKey().isDone() || client.getValue().get() > before);
            if (client.getKey().isDone()) {
                client.getKey().get();
            }
        }
    }

    @Override
    public void close() throws ExecutionException {
        stopping = true;
        threads.close();
        for (Future<?> client : rounds.keySet()) {
            if (client.state() == Future.State.FAILED) {
                throw new ExecutionException(client.exceptionNow());
            }
        }
    }

    private int drive(Map<String, String> settings, Protocol protocol, AtomicInteger done) throws InterruptedException {
        try (PqTrust client = PqTrust.builder()
                .walletPasswords(WalletPasswords.none())
                .environment(settings)
                .protocol(protocol)
                .callTimeout(CommandResult.PATIENCE)
                .anchorTimeout(CommandResult.PATIENCE)
                .build()) {
            Session sender = enroll(client, protocol + "-sender");
            while (!stopping) {
                Session recipient = enroll(client, protocol + "-" + done.get());
                Serial serial = recipient.wallet().identity().serial();
                SharedKey sent = sender.send(serial);
                SharedKey received = recipient.receive(sent.id());
                assertThat(received.key()).isEqualTo(sent.key());
                recipient.acknowledge(received);
                assertThat(client.ledger().verify(serial).getValid()).isTrue();
                done.incrementAndGet();
                Thread.sleep(PAUSE);
            }
            return done.get();
        }
    }

    private static Session enroll(PqTrust client, String who) {
        String name = who.toLowerCase(Locale.ROOT);
        client.enroll(name, EnrollmentOptions.of("CN=" + name + ",O=Bank A"));
        return client.session(name);
    }
}
