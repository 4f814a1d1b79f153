package io.pqtrust.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Each recipe of the guide to lost laptops and leavers, as it is written there. */
@StackTest
class LeaversGuideIT {
    private final Stack stack;
    private final PqTrust client;
    private final Session bob;
    private Session laptop;

    @TempDir
    Path scratch;

    LeaversGuideIT(Stack stack) {
        this.stack = stack;
        client = stack.client();
        bob = stack.session(stack.enroll("bob"));
    }

    @BeforeEach
    void enrollAlice() {
        laptop = stack.session(stack.enroll("alice"));
    }

    @Test
    void a_lost_laptop_with_another_device_left() throws IOException {
        try (GuideCommands guide = guide("With another device left")) {
            Session phone = invite(laptop, guide.wallet("phone"));
            SharedKey waiting = bob.send(serial(laptop));
            Session thief = invite(laptop, stack.name("thief"));
            SharedKey forged = laptop.send(serial(bob));
            guide.let("PHONE", serial(phone)).let("STRANGER", serial(thief));

            assertThat(guide.run("device list").required("devices")).hasSize(3);
            assertThat(guide.run("device remove").required("devices").findValuesAsString("status"))
                    .containsExactly("held", "held");
            guide.run("cert release");
            assertThatThrownBy(client.devices(thief)::invite).hasMessageContaining("on hold");
            guide.run("cert revoke");
            guide.let("CODE", guide.run("device invite").required("code")).run("enroll");
            stack.awaitSettled();

            assertThat(phone.receive(waiting.id()).key()).isEqualTo(waiting.key());
            assertThatThrownBy(() -> bob.receive(forged.id())).hasMessageContaining("revoked");
            assertReaches(phone, client.session(guide.wallet("new laptop")));
        }
    }

    @Test
    void a_lost_laptop_with_no_device_left() throws IOException {
        try (GuideCommands guide = guide("With no device left")) {
            guide.let("ID", bob.send(serial(laptop)).id());

            assertThat(guide.run("cert list").findValuesAsString("serial"))
                    .contains(serial(laptop).toString());
            guide.run("cert revoke");
            guide.let("CODE", guide.run("code create").required("code")).run("enroll");
            stack.awaitSettled();

            assertThat(guide.run("exchange status").at("/recipients/0/state").stringValue())
                    .isEqualTo("prekeys-lost");
            JsonNode again = guide.run("exchange send");
            SharedKey received = client.session(guide.wallet("new laptop"))
                    .receive(EnvelopeId.parse(again.required("id").stringValue()));
            assertThat(scratch.resolve("again.key"))
                    .hasBinaryContent(received.key().reveal());
        }
    }

    @Test
    void a_thief_who_was_first() throws IOException {
        try (GuideCommands guide = guide("If the thief was first")) {
            Session phone = invite(laptop, guide.wallet("phone"));
            SharedKey waiting = bob.send(serial(laptop));
            Session thief = invite(laptop, stack.name("thief"));
            client.devices(thief).remove(serial(phone));
            guide.let("PHONE", serial(phone));

            assertThat(guide.run("cert revoke").at("/effects/heldDevices/0").stringValue())
                    .isEqualTo(serial(thief).toString());
            guide.run("cert revoke");
            guide.let("CODE", guide.run("code create").required("code")).run("enroll");
            stack.awaitSettled();

            Session owner = client.session(guide.wallet("phone"));
            assertThatThrownBy(thief::login).hasMessageContaining("revoked");
            assertThat(owner.receive(waiting.id()).key()).isEqualTo(waiting.key());
            assertReaches(owner);
        }
    }

    @Test
    void a_leaver() throws IOException {
        try (GuideCommands guide = guide("A leaver")) {
            Session phone = invite(laptop, guide.wallet("phone"));
            String open = client.devices(laptop).invite().code();
            SharedKey farewell = laptop.send(serial(bob));
            String record = client.vault(laptop).put("notes".getBytes(UTF_8)).getId();

            guide.let("PHONE", serial(phone)).run("cert revoke");
            stack.awaitSettled();

            assertThat(guide.run("vault erase").toString()).contains(record);
            assertThat(guide.run("vault erase").toString()).contains(record);
            assertThat(client.leaversVault(serial(laptop)).list()).isEmpty();
            assertThatThrownBy(laptop::login).hasMessageContaining("revoked");
            assertThatThrownBy(phone::login).hasMessageContaining("revoked");
            assertThatThrownBy(() -> client.enroll(stack.name("late"), EnrollmentOptions.ofCode(open)))
                    .hasMessageContaining("is cancelled");
            assertThat(bob.receive(farewell.id()).key()).isEqualTo(farewell.key());
        }
    }

    /** A key that is sent to the user by name opens on each of these devices, and has an entry for no other. */
    private void assertReaches(Session... devices) {
        var user = bob.directory().find("CN=" + laptop.wallet().name() + ",O=Bank A");
        SharedKey sent = bob.send(user.serial());
        assertThat(bob.exchange(sent.id()).getRecipients(0).getDevicesList()).hasSameSizeAs(devices);
        for (Session device : devices) {
            assertThat(device.receive(sent.id()).key()).isEqualTo(sent.key());
        }
    }

    private GuideCommands guide(String heading) throws IOException {
        return new GuideCommands(stack, scratch, laptop.wallet().name(), "leavers.md", heading)
                .let("bob", bob.wallet().name())
                .let("LAPTOP", serial(laptop));
    }

    private Session invite(Session inviter, String wallet) {
        client.enroll(
                wallet,
                EnrollmentOptions.ofCode(client.devices(inviter).invite().code()));
        return client.session(wallet);
    }

    private static Serial serial(Session device) {
        return device.wallet().identity().serial();
    }
}
