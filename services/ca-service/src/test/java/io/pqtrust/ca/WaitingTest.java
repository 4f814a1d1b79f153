package io.pqtrust.ca;

import static io.pqtrust.ca.TestCa.SERVICE;
import static io.pqtrust.ca.TestCa.subject;
import static io.pqtrust.ca.TestCa.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.GetCertificateRequest;
import io.pqtrust.api.ca.v1.GetCertificateStatusRequest;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.Placement;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.ca.store.DigestStored;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.kit.outbox.Anchors;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.context.event.ApplicationEventMulticaster;

/** Calls that wait for the ledger. Kafka is down, so the test gives the ledger's answers. */
class WaitingTest {
    private static final int LONG = 10_000;

    @ParameterizedTest
    @ValueSource(strings = {"identity", "private"})
    void a_certificate_is_given_once_it_is_anchored(String profile) {
        String serial = user("", profile, subject()).serial();

        var waiting = stillWaiting(() -> get(serial, LONG));
        anchor("certificates", serial);

        assertThat(waiting.join().getAnchor().getTxId()).isEqualTo("certificates");
    }

    @Test
    void the_digest_batcher_is_woken_only_once_it_can_see_the_certificate() {
        Set<String> visible = ConcurrentHashMap.newKeySet();
        ApplicationListener<ApplicationEvent> batcher = event -> {
            if (event instanceof PayloadApplicationEvent<?> wrapped && wrapped.getPayload() instanceof DigestStored) {
                SERVICE.jdbc()
                        .sql("SELECT serial FROM certificates WHERE digest")
                        .query(row -> {
                            visible.add(row.getString("serial"));
                        });
            }
        };
        ApplicationEventMulticaster events = SERVICE.bean(ApplicationEventMulticaster.class);
        events.addApplicationListener(batcher);
        try {
            String serial = user("", "private", subject()).serial();

            assertThat(visible).contains(serial);
        } finally {
            events.removeApplicationListener(batcher);
        }
    }

    @Test
    void a_revoked_certificates_status_waits_for_the_revocation() {
        String serial = user("").serial();
        anchor("certificates", serial);
        TestCa.revoke(serial, RevocationReason.REVOCATION_REASON_SUPERSEDED);

        var waiting = stillWaiting(() -> TestCa.anyone(
                        CertificateServiceGrpc.getGetCertificateStatusMethod(),
                        GetCertificateStatusRequest.newBuilder()
                                .setSerial(serial)
                                .setWaitMillis(LONG)
                                .build())
                .getCertificate());
        anchor("statuses", serial);

        assertThat(waiting.join().getRevocation().getAnchor().getTxId()).isEqualTo("statuses");
    }

    @Test
    void at_the_limit_the_answer_is_that_it_is_pending() {
        assertThat(get(user("").serial(), 50).getAnchor().getState()).isEqualTo(AnchorState.ANCHOR_STATE_PENDING);
    }

    private static Certificate get(String serial, int waitMillis) {
        return SERVICE.call(
                CertificateServiceGrpc.getGetCertificateMethod(),
                GetCertificateRequest.newBuilder()
                        .setSerial(serial)
                        .setWaitMillis(waitMillis)
                        .build());
    }

    private static CompletableFuture<Certificate> stillWaiting(Supplier<Certificate> call) {
        var waiting = CompletableFuture.supplyAsync(call);
        await().during(Duration.ofMillis(300)).until(() -> !waiting.isDone());
        return waiting;
    }

    /** Places the record of that table's row in a transaction that is named after the table. */
    private static void anchor(String table, String serial) {
        byte[] id = await().until(
                        () -> SERVICE.jdbc()
                                .sql("SELECT record_id FROM " + table + " WHERE serial = ? AND record_id IS NOT NULL")
                                .param(serial)
                                .query(byte[].class)
                                .list(),
                        ids -> !ids.isEmpty())
                .getFirst();
        SERVICE.inTransaction(() -> SERVICE.bean(Anchors.class)
                .keep(CommittedEvent.newBuilder()
                        .setChannel(SERVICE.bean(Channels.class).first())
                        .setOutcome(Outcome.newBuilder().setRecordId(ByteString.copyFrom(id)))
                        .setPlacement(Placement.newBuilder().setTxId(table))
                        .build()));
    }
}
