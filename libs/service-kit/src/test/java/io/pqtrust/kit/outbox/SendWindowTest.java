package io.pqtrust.kit.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.ServiceKit;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.record.Records;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;

/** The test takes the relay's place, and the ledger's. */
class SendWindowTest {
    private static final int WINDOW = 100;
    private static final int PROBES = 2 * OutboxStore.PROBES;
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(4);
    private static final String CHANNEL = "pqtrust";
    private static final TestService SERVICE = new TestService(Application.class)
            .with("spring.application.name", "test")
            .with("pqtrust.outbox.window", String.valueOf(WINDOW));

    private final Outbox outbox = SERVICE.bean(Outbox.class);

    @EnableAutoConfiguration
    @Import({ServiceKit.class, OutboxKit.class})
    static class Application {}

    @BeforeAll
    static void start() {
        SERVICE.clock().stop();
        SERVICE.start().bean(OutboxRelay.class).stop();
    }

    @BeforeEach
    void empty() {
        SERVICE.jdbc().sql("DELETE FROM kit.outbox").update();
    }

    @AfterAll
    static void stop() {
        SERVICE.close();
    }

    @Test
    void a_backlog_stays_in_the_outbox_and_urgent_records_pass_it() {
        List<LedgerRecord> backlog = add(3 * WINDOW, record -> outbox.add(record, CallContext.internal()));
        assertThat(send()).isEqualTo(backlog.subList(0, WINDOW));

        SERVICE.inTransaction(() -> outbox.expedite(Records.id(backlog.getLast()), CallContext.internal()));
        List<LedgerRecord> statuses = add(2 * WINDOW, record -> outbox.addUrgent(record, CallContext.internal()));

        assertThat(send())
                .isEqualTo(Stream.concat(Stream.of(backlog.getLast()), statuses.stream())
                        .toList());
        answer(backlog.subList(0, 30));
        assertThat(send()).isEqualTo(backlog.subList(WINDOW, WINDOW + 30));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void a_silent_ledger_is_sent_only_probes(boolean urgent) {
        add(
                3 * WINDOW,
                urgent
                        ? record -> outbox.addUrgent(record, CallContext.internal())
                        : record -> outbox.add(record, CallContext.internal()));
        send();
        assertThat(send()).isEmpty();

        for (int round = 0; round < 3; round++) {
            SERVICE.clock().advance(LONGEST_PAUSE);
            assertThat(send()).hasSize(PROBES);
        }
    }

    @Test
    void a_slow_ledger_does_not_multiply_a_backlog() {
        List<LedgerRecord> backlog = add(10 * WINDOW, record -> outbox.add(record, CallContext.internal()));
        List<LedgerRecord> sent = new ArrayList<>(send());

        for (int done = 0; done < backlog.size(); done += WINDOW / 2) {
            SERVICE.clock().advance(Duration.ofSeconds(14));
            sent.addAll(send());
            answer(backlog.subList(done, done + WINDOW / 2));
            sent.addAll(send());
            List<LedgerRecord> heartbeat = add(1, record -> outbox.replace("heartbeat", record));
            assertThat(send()).isEqualTo(heartbeat);
            answer(heartbeat);
        }

        assertThat(sent).containsAll(backlog).hasSizeLessThan(backlog.size() * 13 / 10);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void when_all_that_was_sent_is_lost_the_answers_to_the_probes_bring_the_rest(boolean urgent) {
        List<LedgerRecord> lost = add(
                WINDOW,
                urgent
                        ? record -> outbox.addUrgent(record, CallContext.internal())
                        : record -> outbox.add(record, CallContext.internal()));
        send();
        SERVICE.clock().advance(Duration.ofSeconds(15));

        answer(send());

        assertThat(send()).isEqualTo(lost.subList(OutboxStore.PROBES, WINDOW - OutboxStore.PROBES));
    }

    @Test
    void a_window_full_of_deferred_records_opens_when_a_heartbeat_gets_through() {
        List<LedgerRecord> deferred = add(WINDOW, record -> outbox.add(record, CallContext.internal()));
        List<LedgerRecord> behind = add(5, record -> outbox.add(record, CallContext.internal()));
        send();
        SERVICE.clock().advance(Duration.ofSeconds(15));
        List<LedgerRecord> heartbeat = add(1, record -> outbox.replace("heartbeat", record));
        assertThat(send()).doesNotContainAnyElementsOf(behind);

        answer(heartbeat);

        assertThat(send()).containsAll(behind);
        SERVICE.clock().advance(LONGEST_PAUSE);
        assertThat(send()).containsAll(deferred);
    }

    @Test
    void rows_from_a_clock_that_was_ahead_are_sent_once_it_is_back() {
        SERVICE.clock().advance(Duration.ofDays(1));
        List<LedgerRecord> sent = add(1, record -> outbox.add(record, CallContext.internal()));
        send();
        List<LedgerRecord> unsent = add(1, record -> outbox.add(record, CallContext.internal()));

        SERVICE.clock().advance(Duration.ofDays(-1));

        assertThat(send()).containsExactly(unsent.getFirst(), sent.getFirst());
    }

    private static List<LedgerRecord> add(int count, Consumer<LedgerRecord> way) {
        List<LedgerRecord> records = Stream.generate(() -> {
                    var record = LedgerRecord.newBuilder();
                    record.getCertificateBuilder()
                            .setDer(ByteString.copyFromUtf8(UUID.randomUUID().toString()));
                    return record.build();
                })
                .limit(count)
                .toList();
        SERVICE.inTransaction(() -> records.forEach(way));
        return records;
    }

    /** All that may be sent now. */
    private static List<LedgerRecord> send() {
        OutboxStore window = SERVICE.bean(OutboxStore.class);
        List<LedgerRecord> sent = new ArrayList<>();
        for (int before = -1; before < sent.size(); ) {
            before = sent.size();
            for (boolean urgent : List.of(true, false)) {
                Stream.concat(
                                window.claimUnsent(CHANNEL, urgent).stream(),
                                window.claimOverdue(CHANNEL, urgent).stream())
                        .forEach(row -> {
                            assertThat(row.event().getUrgent()).isEqualTo(urgent);
                            sent.add(row.event().getRecord());
                        });
            }
        }
        return sent;
    }

    private void answer(List<LedgerRecord> records) {
        List<CommittedEvent> events = records.stream()
                .map(record -> CommittedEvent.newBuilder()
                        .setChannel(CHANNEL)
                        .setOutcome(Outcome.newBuilder().setRecordId(Records.id(record)))
                        .build())
                .toList();
        SERVICE.inTransaction(() -> outbox.settle(CHANNEL, events));
    }
}
