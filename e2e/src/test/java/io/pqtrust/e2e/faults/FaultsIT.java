package io.pqtrust.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.Recovery;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Service;
import io.pqtrust.client.Session;
import io.pqtrust.client.UnreachableException;
import io.pqtrust.client.audit.AuditListener;
import io.pqtrust.e2e.faults.ClientHistory.Sighting;
import io.pqtrust.e2e.faults.ClientHistory.View;
import io.pqtrust.pki.envelope.EnvelopeId;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** Nothing that was acknowledged is lost. {@code e2e/faults} runs this, and docs/design/faults.md explains it. */
@Tag("faults")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FaultsIT {
    private static final String BATCHES = "SELECT encode(record_id, 'hex') FROM digest_batches";

    private final FaultStack testbed = new FaultStack();
    private final Clients clients = new Clients(testbed);
    private final PqTrust operator = testbed.inspector();
    private final ClientHistory told = clients.journal;

    @AfterAll
    void stop() {
        operator.close();
        clients.close();
        testbed.close();
    }

    @Test
    @Order(1)
    void nothing_acknowledged_is_lost_whatever_fails() throws InterruptedException {
        new FaultRunner(testbed, clients, Long.getLong("faults.seed", 1))
                .run(
                        Integer.getInteger("faults.count", Fault.Kind.values().length),
                        System.getProperty("faults.only", ".*"));

        assertThat(InvariantChecker.breaches(told, StoredState.of(testbed))).isEmpty();
        assertThat(operator.auditor().run(AuditListener.NONE).discrepancies()).isEmpty();
        assertThat(operator.recoveries().getRecoveriesList())
                .as("faults mistaken for a restore")
                .isEmpty();
        Session recipient = operator.session(clients.recipient());
        told.envelopes()
                .forEach((id, key) -> assertThat(
                                recipient.receive(EnvelopeId.parse(id)).key())
                        .isEqualTo(key));
    }

    @Test
    @Order(2)
    void the_checker_notices_each_kind_of_breach() {
        String serial = clients.issue("identity");
        clients.revoke(serial);
        clients.exchange();
        testbed.awaitDrained();
        StoredState real = StoredState.of(testbed);
        String envelope = told.envelopes().keySet().iterator().next();
        Instant revoked = told.revocations().get(serial);

        assertBreach(
                real,
                "is not in the CA's database",
                (_, held) -> held.certificates().remove(serial));
        assertBreach(
                real,
                "is not in the CA's database",
                (_, held) -> held.revocations().remove(serial));
        assertBreach(
                real,
                "is not in kex-service's directory",
                (_, held) -> held.kexCertificates().remove(serial));
        assertBreach(
                real,
                "is not in kex-service's directory",
                (_, held) -> held.kexRevoked().remove(serial));
        assertBreach(real, "is in no inbox", (_, held) -> held.envelopes().remove(envelope));
        assertBreach(
                real,
                "on the ledger 0 times",
                (_, held) -> held.ledger().remove(held.envelopes().get(envelope)));
        assertBreach(
                real,
                "on the ledger 2 times",
                (_, held) -> held.ledger().add(held.revocations().get(serial)));
        assertBreach(
                real,
                "is unknown to the CA",
                (_, held) -> held.caRecords().remove(held.revocations().get(serial)));
        assertBreach(
                real,
                "a second certificate",
                (_, held) -> held.certificates().put("01", held.certificates().get(serial)));
        assertBreach(
                real,
                "valid again",
                (journal, _) -> journal.sightings()
                        .addAll(List.of(
                                new Sighting(View.LEDGER, serial, revoked, false),
                                new Sighting(View.LEDGER, serial, revoked, true))));
        assertBreach(
                real,
                "CA vouched for",
                (journal, _) -> journal.sightings().add(new Sighting(View.CA, serial, revoked.plusMillis(1), true)));
        assertBreach(
                real,
                "KEX vouched for",
                (journal, _) -> journal.sightings()
                        .add(new Sighting(
                                View.KEX,
                                serial,
                                revoked.plus(FaultStack.MAX_STATUS_AGE).plusMillis(1),
                                true)));
    }

    @Test
    @Order(3)
    void a_snapshot_of_all_three_databases_catches_up_with_fabric() {
        assumeTrue(testbed.isOnFabric(), "the local ledger would go back with its database");
        String user = clients.enroll().identity().serial().toString();
        Runnable restore = new Backups(testbed).ofTheDisk();
        clients.revoke(user);
        clients.enroll();
        clients.exchange();
        testbed.awaitDrained();

        restore.run();

        Recovery recovery = awaitRecovery(0);
        assertThat(recovery.getCertificates()).isEqualTo(2);
        assertThat(recovery.getStatuses()).isEqualTo(1);
        assertInService(user);
        assertThat(InvariantChecker.breaches(told, StoredState.of(testbed))).isEmpty();
    }

    @Test
    @Order(4)
    void a_restored_ca_signs_nothing_until_it_has_recovered_and_then_reports_its_losses() {
        int earlier = operator.recoveries().getRecoveriesCount();
        String user = clients.enroll().identity().serial().toString();
        String code = operator.codes()
                .create(CreateCodeRequest.newBuilder().setSubject("CN=invited").build())
                .getCode();
        Runnable restore = new Backups(testbed).ofTheCa();
        clients.revoke(user);
        operator.enroll("invited", EnrollmentOptions.ofCode(code));
        String digest = clients.issue("private");
        testbed.awaitDrained();
        Set<String> lostBatches = new HashSet<>(testbed.sql(Service.CA, BATCHES));
        // One more revocation is still on its way when the database is lost.
        FaultProxy ledger = testbed.link(Service.LEDGER.toString(), "kafka");
        ledger.set(FaultProxy.Mode.CUT);
        String late = clients.issue("identity");
        clients.revoke(late);
        FaultStack.await("Kafka to have it")
                .until(() -> testbed.sql(Service.KEX, "SELECT 1 FROM statuses WHERE certificate LIKE '" + late + "/%'")
                                .size()
                        == 1);

        restore.run();

        FaultStack.await("the CA to have its database again")
                .pollInterval(Duration.ofMillis(1))
                .until(() -> {
                    assertThat(clients.look(View.CA, user)).isNotEqualTo(Optional.of("valid"));
                    return testbed.sql(Service.CA, "SELECT 1 FROM standing WHERE opened_at IS NOT NULL")
                                    .size()
                            == 1;
                });
        assertThat(clients.look(View.CA, user)).contains("unavailable");
        assertThatThrownBy(() -> operator.enroll("early", EnrollmentOptions.of("CN=early")))
                .hasMessageContaining("restored");
        assertThat(operator.recoveries().getAwaitedChannelsList()).containsExactly("pqtrust");

        testbed.sql(Service.CA, BATCHES).forEach(lostBatches::remove);

        ledger.set(FaultProxy.Mode.OPEN);

        Recovery recovery = awaitRecovery(earlier);
        assertThat(recovery.getCertificates()).isEqualTo(3);
        assertThat(recovery.getStatuses()).isEqualTo(2);
        assertThat(recovery.getCancelledCodes()).isEqualTo(1);
        assertThat(recovery.getLosses().getDigestCertificates()).isPositive();
        assertThatThrownBy(() -> operator.enroll("intruder", EnrollmentOptions.ofCode(code)))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("cancelled");
        assertInService(user);
        assertThat(InvariantChecker.breaches(told, StoredState.of(testbed)))
                .contains("certificate " + digest + " is not in the CA's database")
                .allMatch(breach ->
                        breach.contains(digest) || lostBatches.stream().anyMatch(breach::contains));
        assertThat(operator.auditor().run(AuditListener.NONE).discrepancies())
                .anyMatch(found -> found.subject().startsWith("digest batch"));
        await("a head of the restored audit log")
                .atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertThat(operator.auditor()
                                .restoredAt(Timestamps.toInstant(recovery.getFinishedAt()))
                                .run(AuditListener.NONE)
                                .discrepancies())
                        .isEmpty());
    }

    @Test
    @Order(5)
    void the_checker_fails_when_the_outbox_forgets_a_record_before_it_is_anchored() {
        FaultProxy kafka = testbed.link(Service.CA.toString(), "kafka");
        kafka.set(FaultProxy.Mode.CUT);
        String serial = clients.issue("identity");
        assertThat(testbed.sql(Service.CA, "DELETE FROM kit.outbox WHERE series IS NULL RETURNING id"))
                .isNotEmpty();
        // The CA holds a copy in memory too.
        testbed.children(Service.CA).forEach(ca -> FaultStack.signal("KILL", testbed.freeze(ca)));
        kafka.set(FaultProxy.Mode.OPEN);
        String next = clients.issue("identity");
        testbed.awaitDrained();

        assertThat(InvariantChecker.breaches(told, StoredState.of(testbed)))
                .contains("certificate " + serial + " is on the ledger 0 times")
                .noneMatch(breach -> breach.contains(next));
    }

    private Recovery awaitRecovery(int index) {
        return FaultStack.await("the CA to recover")
                .ignoreException(UnreachableException.class)
                .until(operator::recoveries, found -> found.getRecoveriesCount() > index && !found.getHeld())
                .getRecoveries(index);
    }

    /** The user stays revoked, and a new revocation gets a number that kex-service can follow, or it would stop vouching. */
    private void assertInService(String revokedUser) {
        assertThat(clients.look(View.CA, revokedUser)).contains("certificate-revoked");
        clients.revoke(clients.issue("identity"));
        testbed.awaitDrained();
        String since = Instant.now().toString();
        FaultStack.await("a heartbeat that counts it")
                .until(() -> !testbed.sql(
                                Service.KEX,
                                "SELECT 1 FROM heartbeats WHERE time > '" + since + "' AND status_count > 0")
                        .isEmpty());
        clients.exchange();
        assertThat(clients.look(View.KEX, revokedUser)).contains("certificate-revoked");
        testbed.awaitDrained();
    }

    private void assertBreach(StoredState real, String expected, BiConsumer<ClientHistory, StoredState> damage) {
        ClientHistory journal = told.copy();
        StoredState held = real.copy();
        damage.accept(journal, held);
        assertThat(InvariantChecker.breaches(journal, held))
                .singleElement()
                .asString()
                .contains(expected);
    }
}
