package io.pqtrust.adapter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.adapter.local.LocalLedgers;
import io.pqtrust.api.event.v1.RecordEvent;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.devstack.kafka.KafkaBroker;
import io.pqtrust.kit.TestDatabases;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.pki.TestConsortium;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;

/** Two replicas that share the partitions of the records topic. */
@Tag("slow")
class PartitionsTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);
    private static final List<String> CHANNELS = List.of("north", "east", "south", "west");

    private final TestConsortium consortium = new TestConsortium();

    @Import(LedgerAdapter.class)
    static class Application {
        @Bean
        @Primary
        Ledgers troubled(LocalLedgers local, Channels channels) {
            return new Ledgers(channels.all().stream()
                    .<Ledger>map(channel -> new FaultInjectingLedger(local.open(channel)))
                    .toList());
        }
    }

    @Test
    void two_replicas_commit_at_the_same_time_each_for_its_own_channels() {
        TestService first = new TestService(Application.class)
                .with("pqtrust.channels", String.join(",", CHANNELS))
                .with("pqtrust.ledger.organisation", TestConsortium.ORG1)
                .pin(consortium.trustListFile());
        try (var _ = KafkaBroker.start(TestDatabases.scratch("kafka"), first.kafkaPort(), first.kafkaPort() + 1);
                first;
                TestService second = first.replica()) {
            List<TestService> replicas = List.of(first.start(), second.start());
            sendToAll(first, consortium.root().record());
            // Until the second has joined the consumer group, the first has every partition.
            await().atMost(TIMEOUT)
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> {
                        LedgerRecord probe =
                                consortium.root().subordinate("CN=Probe").record();
                        sendToAll(first, probe);
                        await().atMost(TIMEOUT)
                                .until(() -> judged(first, probe) + judged(second, probe) >= CHANNELS.size());
                        return judged(first, probe) > 0 && judged(second, probe) > 0 && isIdle(first);
                    });
            Set<TestService> committing = ConcurrentHashMap.newKeySet();
            var letThrough = new CompletableFuture<Void>();
            LedgerRecord record = consortium.issuer().record();
            replicas.forEach(replica -> ledgers(replica)
                    .forEach(ledger -> ledger.onSubmit = (records, commit) -> {
                        if (records.contains(record)) {
                            committing.add(replica);
                            letThrough.join();
                        }
                        commit.run();
                    }));

            try {
                sendToAll(first, record);
                await().atMost(TIMEOUT).until(() -> committing.size() == 2);
            } finally {
                letThrough.complete(null);
            }

            await().atMost(TIMEOUT)
                    .untilAsserted(() -> assertThat(first.jdbc()
                                    .sql("SELECT channel FROM local_blocks WHERE position(? IN data) > 0")
                                    .param(record.getCertificate().getDer().toByteArray())
                                    .query(String.class)
                                    .list())
                            .containsExactlyInAnyOrderElementsOf(CHANNELS));
        }
    }

    private static boolean isIdle(TestService replica) {
        return replica.jdbc()
                .sql("SELECT count(*) = 0 FROM pending")
                .query(Boolean.class)
                .single();
    }

    /** On how many channels the replica has put this record to the contract. */
    private static long judged(TestService replica, LedgerRecord record) {
        return ledgers(replica).stream()
                .filter(ledger -> ledger.endorsed.stream().anyMatch(batch -> batch.contains(record)))
                .count();
    }

    private static List<FaultInjectingLedger> ledgers(TestService replica) {
        return replica.bean(Ledgers.class).all().stream()
                .map(FaultInjectingLedger.class::cast)
                .toList();
    }

    private static void sendToAll(TestService from, LedgerRecord record) {
        for (String channel : CHANNELS) {
            var event = RecordEvent.newBuilder()
                    .setChannel(channel)
                    .setRecord(record)
                    .build();
            await().atMost(TIMEOUT)
                    .ignoreExceptions()
                    .untilAsserted(() -> from.bean(Topics.class).publish(Topic.RECORDS, channel, List.of(event)));
        }
    }
}
