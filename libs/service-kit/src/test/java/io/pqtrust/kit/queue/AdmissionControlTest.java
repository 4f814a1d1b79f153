package io.pqtrust.kit.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.KeyOperation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.support.TransactionSynchronizationManager;

class AdmissionControlTest {
    private static final Algorithm SLOW = Catalogue.named("SLH-DSA-SHA2-128s");
    private static final Algorithm OTHER = Catalogue.named("SLH-DSA-SHA2-128f");

    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final CompletableFuture<String> ending = new CompletableFuture<>();
    private final List<CompletableFuture<String>> stuck = new ArrayList<>();

    @AfterEach
    void everything_admitted_finishes() {
        ending.complete("done");
        assertThat(stuck).allSatisfy(call -> assertThat(call.join()).isEqualTo("done"));
    }

    @Test
    void a_full_queue_refuses_its_own_algorithm_and_no_other() {
        // An operation that has never been timed counts as 100 ms.
        AdmissionControl queues = queues(100, Duration.ofMillis(250));
        stick(queues, 3, false);

        assertThatExceptionOfType(OverloadedException.class)
                .isThrownBy(() -> run(queues, SLOW))
                .withMessageContaining("the queue for SLH-DSA-SHA2-128s is full")
                .satisfies(refusal -> assertThat(RetryLaterException.retryAfter(refusal.toProblem()))
                        .contains("1"))
                .satisfies(
                        refusal -> assertThat(refusal.toProblem().problemCode().httpStatus())
                                .isEqualTo(429));
        assertThat(run(queues, Catalogue.ML_DSA_65))
                .isEqualTo(Thread.currentThread().getName());
        assertThat(run(queues, OTHER)).startsWith(OTHER.name());
        assertThat(meters.get("pqtrust.queue.refusals")
                        .tag("algorithm", SLOW.name())
                        .counter()
                        .count())
                .isOne();
    }

    @Test
    void those_who_wait_leave_half_of_the_places_free() {
        AdmissionControl queues = queues(6, Duration.ofHours(1));
        stick(queues, 3, false);

        assertThatExceptionOfType(OverloadedException.class).isThrownBy(() -> run(queues, SLOW));
        assertThat(run(queues, OTHER)).startsWith(OTHER.name());
    }

    @Test
    void those_who_wait_in_a_transaction_leave_half_of_the_connections_free() {
        AdmissionControl queues = queues(100, Duration.ofHours(1));
        stick(queues, 4, true);

        TransactionSynchronizationManager.setActualTransactionActive(true);
        try {
            assertThatExceptionOfType(OverloadedException.class).isThrownBy(() -> run(queues, SLOW));
        } finally {
            TransactionSynchronizationManager.clear();
        }
        stick(queues, 1, false);
    }

    @Test
    void a_replica_takes_only_so_many_calls_and_a_failed_one_gives_its_place_back() {
        AdmissionControl queues = queues(4, Duration.ofHours(1));

        for (int round = 0; round < 2; round++) {
            var entered = new AtomicInteger();
            assertThatExceptionOfType(OverloadedException.class)
                    .isThrownBy(() -> nest(queues, entered))
                    .withMessageContaining("4 calls in progress");
            assertThat(entered).hasValue(4);
        }
    }

    @Test
    void a_call_that_waits_idly_leaves_its_place_to_others() {
        AdmissionControl queues = queues(4, Duration.ofHours(1));
        AdmissionControl.Ticket ticket = queues.ticket();
        var entered = new AtomicInteger();

        assertThatExceptionOfType(OverloadedException.class)
                .isThrownBy(() -> ticket.admit(() -> ticket.idle(() -> nest(queues, entered))));

        assertThat(entered).hasValue(4);
    }

    @Test
    void a_revocation_overtakes_a_full_queue() {
        AdmissionControl queues = queues(100, Duration.ofMillis(250));
        stick(queues, 3, false);
        List<String> signed = new ArrayList<>();

        AdmissionControl.Ticket ticket = queues.ticket();
        ticket.admit(() -> {
            ticket.prioritize(
                    SLOW,
                    () -> signed.add(ticket.schedule(
                            SLOW,
                            KeyOperation.SIGN,
                            () -> Thread.currentThread().getName())));
            return true;
        });

        assertThat(signed).singleElement().asString().startsWith("cpu-pool-");
    }

    private static String nest(AdmissionControl queues, AtomicInteger entered) {
        return queues.ticket().admit(() -> entered.incrementAndGet() > 10 ? "unbounded" : nest(queues, entered));
    }

    private AdmissionControl queues(int calls, Duration longestWait) {
        return new AdmissionControl(new QueueSettings(calls, 1, longestWait), meters, 8);
    }

    private static String run(AdmissionControl queues, Algorithm algorithm) {
        AdmissionControl.Ticket ticket = queues.ticket();
        return ticket.admit(() -> ticket.schedule(
                algorithm, KeyOperation.SIGN, () -> Thread.currentThread().getName()));
    }

    private void stick(AdmissionControl queues, int count, boolean inTransaction) {
        for (int i = 0; i < count; i++) {
            stuck.add(CompletableFuture.supplyAsync(
                    () -> {
                        TransactionSynchronizationManager.setActualTransactionActive(inTransaction);
                        AdmissionControl.Ticket ticket = queues.ticket();
                        return ticket.admit(() -> ticket.schedule(SLOW, KeyOperation.SIGN, ending::join));
                    },
                    Thread::startVirtualThread));
            await().pollInterval(Duration.ofMillis(2))
                    .ignoreExceptions()
                    .until(() -> gauge("waiting") + gauge("running") == stuck.size());
        }
    }

    private double gauge(String name) {
        return meters.get("pqtrust.queue." + name)
                .tag("algorithm", SLOW.name())
                .gauge()
                .value();
    }
}
