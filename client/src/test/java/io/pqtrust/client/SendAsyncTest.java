package io.pqtrust.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SendAsyncTest extends ScriptedTest {
    private final CompletableFuture<Void> ledger = new CompletableFuture<>();
    private Path trust;
    private Serial bob;

    @Override
    public PqTrustBuilder settings() {
        return super.settings().trust(trust);
    }

    @BeforeEach
    void enrol() throws IOException {
        trust = Files.writeString(
                home.resolve("trust.pem"),
                services.consortium.root().certificate().pem());
        client().enroll("alice", ALICE);
        bob = client().enroll("bob", EnrollmentOptions.of("CN=Bob"))
                .wallet()
                .identity()
                .serial();
        services.alter("CreateExchange", Exchange.class, answer -> {
            ledger.join();
            return answer;
        });
    }

    @AfterEach
    void releaseThreads() {
        ledger.complete(null);
    }

    @Test
    void the_key_is_withheld_until_its_envelope_is_anchored() {
        PendingKey pending = client().session("alice").sendAsync(bob, "file 7");
        pending.toCompletableFuture().cancel(true);

        assertThat(pending.await(Duration.ofMillis(50))).isEmpty();
        assertThat(pending.isDone()).isFalse();

        ledger.complete(null);
        SharedKey sent = pending.await();
        assertThat(client().session("bob").receive(sent.id()).key()).isEqualTo(sent.key());
        assertThat(pending.toCompletableFuture()).isCompletedWithValue(sent);
    }

    @Test
    void waiting_throws_what_a_blocking_send_would() {
        ledger.complete(null);
        services.anchor = REJECTED;
        Session alice = client().session("alice");

        assertFails(alice.sendAsync(bob, "")::await, "rejected", "the policy forbids it");
        assertFails(alice.sendAsync(List.of(), SendOptions.of(""))::await, "invalid-request", "recipients");
    }

    @Test
    void closing_waits_for_sends_and_their_callbacks_and_then_takes_no_more() throws InterruptedException {
        PqTrust client = client();
        Session alice = client.session("alice");
        var stored = alice.sendAsync(bob, "").toCompletableFuture().thenApply(SharedKey::id);
        var doneAtClose = new CompletableFuture<Boolean>();
        var closing = new Thread(() -> {
            client.close();
            doneAtClose.complete(stored.isDone() && !stored.isCompletedExceptionally());
        });
        closing.start();
        closing.join(100);

        ledger.complete(null);

        assertThat(doneAtClose.join()).isTrue();
        assertFails(() -> alice.sendAsync(bob, ""), "invalid-request", "closed");
    }

    @Test
    void a_callback_may_close_the_client() {
        PqTrust client = services.client(settings().anchorTimeout(Duration.ofHours(1)));
        var closed =
                client.session("alice").sendAsync(bob, "").toCompletableFuture().thenRun(client::close);

        ledger.complete(null);

        assertThat(closed).succeedsWithin(Duration.ofSeconds(30));
    }

    @Test
    void the_queue_is_bounded_and_closing_says_which_sends_may_have_arrived() throws InterruptedException {
        var queue = new SendQueue();
        var begun = new Semaphore(0);
        List<PendingKey> sends = Stream.generate(() -> queue.submit(() -> {
                    begun.release();
                    ledger.join();
                    throw new UnreachableException("too late", null);
                }))
                .limit(SendQueue.CAPACITY)
                .toList();
        begun.acquire(SendQueue.AT_ONCE);
        assertFails(() -> queue.submit(sends.get(0)::await), "overloaded", "nothing was sent");

        queue.close(Duration.ZERO);

        assertThat(sends).allMatch(PendingKey::isDone);
        assertFails(sends.get(0)::await, "unreachable", "withheld");
        assertFails(sends.get(SendQueue.AT_ONCE)::await, "unreachable", "nothing was sent");
        assertThat(sends)
                .filteredOn(send -> catchThrowableOfType(UnreachableException.class, send::await)
                        .isInDoubt())
                .hasSize(SendQueue.AT_ONCE);
    }
}
