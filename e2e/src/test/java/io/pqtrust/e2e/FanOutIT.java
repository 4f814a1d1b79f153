package io.pqtrust.e2e;

import static io.pqtrust.e2e.Timeouts.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.kex.v1.DeliveryState;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeDevice;
import io.pqtrust.api.kex.v1.ListExchangesRequest;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.ExpectedSender;
import io.pqtrust.client.HostedSession;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.SealedFiles;
import io.pqtrust.client.SendOptions;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A sender reaches every device of a user without knowing of them, and sees what has become of the key at each. */
@StackTest
class FanOutIT {
    private final Stack stack;
    private final PqTrust client;
    private Session alice;
    private Session laptop;

    FanOutIT(Stack stack) {
        this.stack = stack;
        client = stack.client();
    }

    @BeforeEach
    void enrol() {
        alice = stack.session(stack.enroll("alice"));
        laptop = stack.session(stack.enroll("bob"));
    }

    @Test
    void a_running_sender_follows_a_device_that_is_added_renewed_and_removed(@TempDir Path dir) throws IOException {
        laptop.topUpPrekeys(32);
        SharedKey before = alice.send(serial(laptop));
        Session phone = inviteFrom(laptop);

        SharedKey both = alice.send(serial(laptop));
        assertThat(both.peers()).hasSize(1);
        assertOpensAndAcknowledges(laptop, both);
        assertThat(waiting(phone)).containsExactly(both.id().toString());
        assertOpensAndAcknowledges(phone, both);
        assertThatThrownBy(() -> phone.receive(before.id())).hasMessageContaining("only to your other devices");
        await("both confirmations")
                .untilAsserted(() -> assertThat(
                                alice.exchange(both.id()).getRecipients(0).getDevicesList())
                        .map(ExchangeDevice::getState)
                        .containsExactly(
                                DeliveryState.DELIVERY_STATE_CONFIRMED, DeliveryState.DELIVERY_STATE_CONFIRMED));
        assertThat(alice.confirmedBy(both.id(), both.key())).hasSize(1);

        SharedKey reply = phone.send(serial(alice));
        assertThat(alice.receive(reply.id(), ExpectedSender.of(serial(laptop))).key())
                .isEqualTo(reply.key());
        Path file = Files.writeString(dir.resolve("note"), "for every device");
        SealedFiles.seal(file, dir.resolve("sealed"), List.of(alice.directory().find(name(laptop))));
        for (Session device : List.of(laptop, phone)) {
            SealedFiles.open(dir.resolve("sealed"), dir.resolve(name(device)), device.user());
            assertThat(dir.resolve(name(device))).hasSameBinaryContentAs(file);
        }

        SharedKey unread = alice.send(serial(laptop));
        client.renew(name(phone));
        Session renewed = client.session(name(phone));
        SharedKey afterRenewal = alice.send(serial(laptop));
        assertThat(afterRenewal.peer().devices())
                .map(VerifiedUser::serial)
                .containsExactly(serial(laptop), serial(renewed));
        assertThat(waiting(renewed))
                .containsExactly(unread.id().toString(), afterRenewal.id().toString());

        client.devices(renewed).remove(serial(laptop));
        stack.awaitSettled();
        SharedKey after = alice.send(serial(laptop));
        assertThat(after.peer().devices()).map(VerifiedUser::serial).containsExactly(serial(renewed));
        assertOpensAndAcknowledges(renewed, after);
        assertThatThrownBy(() -> alice.directory().find(serial(laptop))).hasMessageContaining("was revoked");
    }

    @Test
    void a_device_without_prekeys_is_left_out_aloud_unless_the_sender_does_without_forward_secrecy(@TempDir Path dir) {
        Session phone = inviteFrom(laptop);
        phone.topUpPrekeys(0);

        SharedKey safe = alice.send(serial(phone));
        assertThat(safe.isForwardSecret()).isTrue();
        assertThat(safe.unreachedDevices()).map(VerifiedUser::serial).containsExactly(serial(phone));
        assertOpensAndAcknowledges(laptop, safe);
        assertThat(waiting(phone)).isEmpty();
        assertThat(stack.cli()
                        .run(
                                "exchange",
                                "send",
                                "--from",
                                name(alice),
                                "--to",
                                name(laptop),
                                "--key-out",
                                dir.resolve("key"))
                        .exited(0)
                        .err())
                .contains(serial(phone) + ") has no prekey");

        SharedKey everywhere = alice.send(safe.peers(), SendOptions.of("").allowingNoForwardSecrecy());
        assertThat(everywhere.isForwardSecret()).isFalse();
        assertThat(everywhere.peersWithoutPrekey()).hasSize(1);
        assertOpensAndAcknowledges(phone, everywhere);
    }

    @Test
    void a_hosted_sender_reaches_a_hosted_device_and_a_wallet_by_a_removed_devices_serial() {
        char[] password = "a password for the test".toCharArray();
        Session phone = inviteFrom(laptop);
        Session removed = inviteFrom(laptop);
        client.devices(laptop).remove(serial(removed));
        client.hostedKeys().deposit(name(phone), password);
        client.hostedKeys().deposit(name(alice), password);
        HostedSession sender = client.hostedKeys().login(serial(alice), password);

        HostedSession.Key sent = sender.encapsulate(serial(removed).toString(), "");

        assertThat(sent.peers()).hasSize(1);
        assertThat(client.hostedKeys()
                        .login(serial(phone), password)
                        .decapsulate(sent.id())
                        .key())
                .isEqualTo(sent.key());
        assertThat(waiting(laptop)).containsExactly(sent.id().toString());
        assertThat(laptop.receive(sent.id()).recipientCount()).isEqualTo(1);

        laptop.topUpPrekeys(0);
        assertThat(sender.encapsulate(name(laptop), "").unreachedDevices())
                .map(Candidate::getSerial)
                .containsExactly(serial(laptop).toString());
    }

    @Test
    void the_sender_sees_that_a_lost_laptop_will_never_open_its_key_and_sends_again(@TempDir Path dir) {
        SharedKey lost = alice.send(serial(laptop));
        assertThat(state(lost)).isEqualTo("waiting");
        stack.revoke(laptop.user());
        assertThat(state(lost)).isEqualTo("device-gone");

        String name = stack.name("new-laptop");
        JsonNode code = stack.cli().json(0, "code", "create", "--continues", serial(laptop));
        client.enroll(name, EnrollmentOptions.ofCode(code.required("code").stringValue()));
        Session replacement = client.session(name);
        assertThat(state(lost)).isEqualTo("prekeys-lost");
        assertThat(stack.cli()
                        .run("exchange", "status", lost.id(), "--as", name(alice))
                        .exited(0)
                        .out())
                .contains("will never be opened");

        JsonNode again = stack.cli()
                .json(
                        0,
                        "exchange",
                        "send",
                        "--from",
                        name(alice),
                        "--to",
                        subject(laptop),
                        "--key-out",
                        dir.resolve("key"));
        assertThat(waiting(replacement)).containsExactly(again.required("id").stringValue());
    }

    private Session inviteFrom(Session device) {
        String name = stack.name("phone");
        client.enroll(
                name, EnrollmentOptions.ofCode(client.devices(device).invite().code()));
        return client.session(name);
    }

    private String state(SharedKey sent) {
        return stack.cli()
                .json(0, "exchange", "status", sent.id(), "--as", name(alice))
                .at("/recipients/0/state")
                .stringValue();
    }

    private static void assertOpensAndAcknowledges(Session device, SharedKey sent) {
        SharedKey received = device.receive(sent.id());
        device.acknowledge(received);
        assertThat(received.key()).isEqualTo(sent.key());
        assertThat(received.recipientCount()).isEqualTo(1);
    }

    private static List<String> waiting(Session device) {
        return device.inbox(ListExchangesRequest.newBuilder().setWaiting(true).build()).getExchangesList().stream()
                .map(Exchange::getId)
                .toList();
    }

    private static Serial serial(Session device) {
        return device.wallet().identity().serial();
    }

    private static String subject(Session device) {
        return device.wallet().identity().certificate().subject().toString();
    }

    private static String name(Session device) {
        return device.wallet().name();
    }
}
