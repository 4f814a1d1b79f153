package io.pqtrust.adapter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.adapter.local.LocalLedgers;
import io.pqtrust.adapter.submission.PendingRecords;
import io.pqtrust.adapter.submission.SubmissionWorkers;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.TestService;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.record.Registration;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;

/** Two replicas on one database and one ledger. Records are handed to their workers, so Kafka is not needed. */
@Tag("slow")
class TakeoverTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    private final TestConsortium consortium = new TestConsortium();
    private final TestService first = new TestService(Application.class)
            .with("pqtrust.ledger.organisation", TestConsortium.ORG1)
            .pin(consortium.trustListFile());
    private final TestService second = first.replica();

    @Import(LedgerAdapter.class)
    static class Application {
        @Bean
        @Primary
        Ledgers troubled(LocalLedgers local) {
            return new Ledgers(List.of(new FaultInjectingLedger(local.open("pqtrust"))));
        }
    }

    @BeforeEach
    void start() {
        first.start();
        add(first, consortium.root().record());
        add(first, consortium.issuer().record());
        awaitSettled(first);
        int judged = ledger(first).endorsed.size();
        second.start();
        // It offers the trust list again, and whatever shared a batch with that would hold up all the rest.
        await().atMost(TIMEOUT)
                .until(() ->
                        ledger(first).endorsed.size() + ledger(second).endorsed.size() > judged);
        awaitSettled(first);
        ledger(second).endorsed.clear();
    }

    @AfterEach
    void stop() {
        second.close();
        first.close();
    }

    @Test
    void what_a_dead_replica_had_in_flight_is_in_exactly_one_block_whether_or_not_it_committed() {
        Registration committed = consortium.user("Alice").identity();
        Registration lost = consortium.user("Bob").identity();
        var hanging = new AtomicInteger();
        var end = new CompletableFuture<Void>();
        ledger(first).onSubmit = (records, commit) -> {
            if (records.contains(committed.toRecord())) {
                commit.run();
            }
            hanging.incrementAndGet();
            end.join();
        };
        ledger(second).onEndorse = _ -> {
            throw new LedgerException(LedgerException.Stage.SUBMIT, "the first replica is to have the lease", null);
        };
        add(second, committed.toRecord());
        await().atMost(TIMEOUT).until(() -> hanging.get() == 1);
        ledger(second).onEndorse = _ -> {};
        add(second, lost.toRecord());
        await().atMost(TIMEOUT).until(() -> hanging.get() == 2);
        assertThat(ledger(second).endorsed).isEmpty();

        // Like a killed process, it can now neither renew its lease nor give it up.
        first.bean(HikariDataSource.class).close();

        awaitSettled(second);
        assertThat(blocksHolding(committed)).isOne();
        assertThat(blocksHolding(lost)).isOne();
        end.complete(null);
    }

    @Test
    void a_replica_that_cannot_reach_its_peers_makes_way() {
        Registration certificate = consortium.user("Alice").identity();
        ledger(first).onEndorse = records -> {
            throw new LedgerException(LedgerException.Stage.ENDORSE, "no peer answers", null);
        };

        add(first, certificate.toRecord());

        awaitSettled(second);
        assertThat(blocksHolding(certificate)).isOne();
    }

    private static FaultInjectingLedger ledger(TestService replica) {
        return (FaultInjectingLedger) replica.bean(Ledgers.class).named("pqtrust");
    }

    private static void add(TestService replica, LedgerRecord record) {
        replica.bean(SubmissionWorkers.class).add(ledger(replica), record, false);
    }

    private static void awaitSettled(TestService replica) {
        await().atMost(TIMEOUT).until(() -> replica.bean(PendingRecords.class).count("pqtrust") == 0);
    }

    private long blocksHolding(Registration certificate) {
        return second.jdbc()
                .sql("SELECT count(*) FROM local_blocks WHERE position(? IN data) > 0")
                .param(certificate.certificate().der())
                .query(Long.class)
                .single();
    }
}
