package io.pqtrust.e2e;

import static io.pqtrust.client.Service.KEX;
import static io.pqtrust.e2e.Stack.serial;
import static io.pqtrust.e2e.Timeouts.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.pqtrust.api.ca.v1.Anchoring;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.client.Service;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.ledger.Ledger;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.x509.Serial;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Nothing that the run has stored is lost when the stack stops, or when its processes are killed. */
@StackTest
@Tag("ledger")
@Tag("slow")
@Order(Integer.MAX_VALUE - 1)
class RestartIT {
    private static final List<String> CHILDREN =
            List.of("postgres", "kafka", "ca-service", "kex-service", "ledger-adapter");

    private final Stack stack;
    private final UnlockedWallet alice;
    private final UnlockedWallet bob;
    private final UnlockedWallet revoked;
    private final SharedKey before;

    RestartIT(Stack stack) {
        this.stack = stack;
        alice = stack.enroll("alice");
        bob = stack.enroll("bob");
        revoked = stack.enroll("carol");
        before = stack.session(alice).send(serial(bob));
        stack.revoke(revoked);
    }

    @Test
    void every_certificate_revocation_and_envelope_survives_a_restart() {
        stack.awaitSettled();
        Map<String, List<Message>> shown = shown();
        List<ProcessHandle> children = children();

        Set<String> changed = Snapshot.changesBy(stack, () -> {
            stack.close();
            assertThat(children).noneMatch(ProcessHandle::isAlive);
            assertThat(stack.dir().resolve("env")).doesNotExist();
            stack.start();
        });

        // The CA notes that it has compared this run of PostgreSQL with the ledger, and finds nothing to recover.
        // The others write the row by which they would notice a restore.
        assertThat(changed)
                .containsExactlyInAnyOrder(
                        "ca-service public.standing",
                        "ca-service kit.revisions",
                        "kex-service kit.restore_marker",
                        "ledger-adapter kit.restore_marker");
        assertThat(stack.client().recoveries().getRecoveriesList()).isEmpty();
        assertThat(shown())
                .containsKeys(serial(revoked).toString(), before.id().toString())
                .isEqualTo(shown);
        assertStillWorks();
    }

    @Test
    void killed_children_come_back_and_anchor_what_was_acknowledged() {
        List<ProcessHandle> killed = children();
        Certificate acknowledged = stack.client().certificates().issue(stack.request("last"));

        killed.forEach(ProcessHandle::destroyForcibly);

        await("the children to die").until(() -> killed.stream().noneMatch(ProcessHandle::isAlive));
        for (Service service : Service.values()) {
            await(service + " to be healthy")
                    .ignoreException(UncheckedIOException.class)
                    .until(() ->
                            stack.anonymous(service).get("/actuator/health").status() == 200);
        }
        assertThat(children()).doesNotContainAnyElementsOf(killed);
        Serial serial = Serial.parse(acknowledged.getSerial());
        assertThat(stack.client().certificates().awaitAnchored(serial).getPem()).isEqualTo(acknowledged.getPem());
        assertThat(stack.client().ledger().verify(serial).getValid()).isTrue();
        assertStillWorks();
    }

    private void assertStillWorks() {
        assertThat(stack.session(bob).receive(before.id()).key()).isEqualTo(before.key());
        stack.admin(KEX).get("/v1/users/" + serial(revoked)).isProblem(422, "certificate-revoked", "key compromise");

        UnlockedWallet dave = stack.enroll("dave");
        SharedKey after = stack.session(alice).send(serial(dave));
        assertThat(stack.session(dave).receive(after.id()).key()).isEqualTo(after.key());
        assertThat(dave.wallet().identity().chain().get(1))
                .isEqualTo(alice.wallet().identity().chain().get(1));
    }

    /** What the CA and the contracts say of every certificate and envelope. */
    private Map<String, List<Message>> shown() {
        Ledger ledger = stack.client().ledger();
        Map<String, List<Message>> shown = new TreeMap<>();
        for (Certificate certificate : stack.client().certificates().list()) {
            shown.put(
                    certificate.getSerial(),
                    certificate.getAnchoring() == Anchoring.ANCHORING_DIGEST
                            ? List.of(certificate)
                            : List.of(certificate, ledger.certificate(Serial.parse(certificate.getSerial()))));
        }
        for (Map<String, ByteString> row :
                Tables.rows(stack.database(KEX), "SELECT id FROM envelopes WHERE anchored")) {
            String id = row.get("id").toStringUtf8();
            shown.put(id, List.of(ledger.envelope(EnvelopeId.parse(id))));
        }
        return shown;
    }

    private List<ProcessHandle> children() {
        return CHILDREN.stream().map(stack::child).toList();
    }
}
