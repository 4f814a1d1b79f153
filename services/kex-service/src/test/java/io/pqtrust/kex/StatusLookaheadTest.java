package io.pqtrust.kex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.Placement;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.devstack.kafka.KafkaBroker;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kit.TestDatabases;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.kit.outbox.ChannelCursors;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.record.Registration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The ordered projection is stopped, and so stands for one that is far behind. */
class StatusLookaheadTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final String CHANNEL = "pqtrust";

    private final TestService service = new TestService(KexService.class);
    private final TestConsortium consortium = new TestConsortium(service.clock());
    private final TestAuthority issuer = consortium.issuer();
    private long position;

    @Test
    void statuses_and_heartbeats_pass_a_backlog_but_no_heartbeat_passes_a_trust_list() throws ClassNotFoundException {
        try (var _ = KafkaBroker.start(TestDatabases.scratch("kafka"), service.kafkaPort(), service.kafkaPort() + 1);
                var _ = service.pin(consortium.trustListFile()).start()) {
            Directory directory = service.bean(Directory.class);
            Registration alice = consortium.user("Alice").identity();
            Registration bob = consortium.user("Bob").identity();
            Registration carol = consortium.user("Carol").identity();
            announce(consortium.founding());
            announce(List.of(alice.toRecord(), bob.toRecord(), carol.toRecord()));
            awaitProjection();
            Worker projection = service.bean(
                    Class.forName("io.pqtrust.kit.outbox.CommittedSubscription").asSubclass(Worker.class));
            projection.stop();

            announce(Collections.nCopies(250, consortium.user("Dave").identity().toRecord()));
            announce(List.of(
                    issuer.revoke(alice), issuer.heartbeat(), consortium.root().heartbeat()));

            await().atMost(TIMEOUT)
                    .ignoreExceptions()
                    .until(() -> directory.validate(carol.ref(), CallContext.internal()) != null);
            assertThatThrownBy(() -> directory.validate(alice.ref(), CallContext.internal()))
                    .hasMessageContaining("revoked");
            assertThat(directory.anchored(CallContext.internal()).status(alice.ref()))
                    .isEmpty();

            service.clock().advance(Duration.ofMinutes(6));
            announce(List.of(
                    consortium.adopt(consortium.nextList()),
                    issuer.heartbeat(),
                    consortium.root().heartbeat(),
                    issuer.revoke(bob)));

            await().atMost(TIMEOUT)
                    .until(() -> directory
                            .current(CallContext.internal())
                            .registry()
                            .status(bob.ref())
                            .isPresent());
            assertThatThrownBy(() -> directory.validate(carol.ref(), CallContext.internal()))
                    .hasMessageContaining("a revocation may be missing");

            projection.start();
            awaitProjection();
            assertThat(directory.validate(carol.ref(), CallContext.internal()).leaf())
                    .isEqualTo(carol);
            assertThat(directory.anchored(CallContext.internal()).status(alice.ref()))
                    .isPresent();
        }
    }

    private void announce(List<LedgerRecord> records) {
        List<CommittedEvent> events = new ArrayList<>();
        for (LedgerRecord record : records) {
            events.add(CommittedEvent.newBuilder()
                    .setChannel(CHANNEL)
                    .setRecord(record)
                    .setPlacement(Placement.newBuilder()
                            .setPosition(++position)
                            .setTime(Timestamps.of(service.clock().instant())))
                    .build());
        }
        await().atMost(TIMEOUT)
                .ignoreExceptions()
                .untilAsserted(() -> service.bean(Topics.class).publish(Topic.COMMITTED, CHANNEL, events));
    }

    private void awaitProjection() {
        await().atMost(TIMEOUT)
                .until(() -> service.bean(ChannelCursors.class).applied(CHANNEL).getPosition() == position);
    }
}
