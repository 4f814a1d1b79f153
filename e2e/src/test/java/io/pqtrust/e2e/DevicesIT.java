package io.pqtrust.e2e;

import static io.pqtrust.e2e.Timeouts.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.access.v1.AuditEntry;
import io.pqtrust.api.access.v1.ListAuditEntriesRequest;
import io.pqtrust.api.ca.v1.UserDevice;
import io.pqtrust.client.Devices;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.Invitation;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.Wallet;
import io.pqtrust.crypto.Catalogue;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A user adds and removes devices, by the guide and by the SDK. */
@StackTest
class DevicesIT {
    private final Stack stack;
    private final PqTrust client;

    DevicesIT(Stack stack) {
        this.stack = stack;
        client = stack.client();
    }

    @Test
    void the_guides_commands(@TempDir Path scratch) throws IOException {
        Wallet laptop = stack.enroll("alice").wallet();
        Session bob = stack.session(stack.enroll("bob"));
        try (var guide = new GuideCommands(
                stack,
                scratch,
                laptop.name(),
                "devices.md",
                "Adding a device",
                "What each device gets",
                "Removing a device")) {
            guide.let("bob", bob.wallet().name())
                    .let("CODE", guide.run("device invite").required("code"));
            JsonNode phone = guide.run("enroll");
            assertThat(phone.required("userId").stringValue())
                    .isEqualTo(laptop.identity()
                            .certificate()
                            .userId()
                            .orElseThrow()
                            .toString());
            assertThat(guide.run("device list").findValuesAsString("serial"))
                    .containsExactly(
                            laptop.identity().serial().toString(),
                            phone.at("/identity/serial").stringValue());

            guide.let("ID", guide.run("exchange send").required("id"));
            guide.run("exchange receive");
            guide.run("exchange receive");
            assertThat(scratch.resolve("bob.key"))
                    .hasSameBinaryContentAs(scratch.resolve("laptop.key"))
                    .hasSameBinaryContentAs(scratch.resolve("phone.key"));

            Session removed = client.session(guide.wallet("phone"));
            SharedKey signedBefore = removed.send(bob.wallet().identity().serial());
            guide.let("PHONE", phone.at("/identity/serial"));
            assertThat(guide.run("device remove").required("devices")).hasSize(1);
            stack.awaitSettled();
            assertThatThrownBy(removed::login).hasMessageContaining("revoked");
            assertThat(bob.receive(signedBefore.id()).key()).isEqualTo(signedBefore.key());

            guide.let("CODE", guide.run("device invite").required("code"));
            assertThat(guide.run("enroll").required("deviceId")).isNotEqualTo(phone.required("deviceId"));
            SharedKey again = bob.send(laptop.identity().serial());
            assertThat(client.session(guide.wallet("phone")).receive(again.id()).key())
                    .isEqualTo(again.key());
        }
    }

    @Test
    void over_grpc_a_delegated_users_device_follows_the_inviters_algorithms_and_all_is_logged() {
        PqTrust grpc = stack.client(Protocol.GRPC);
        String laptop = stack.name("delegated");
        grpc.enroll(
                laptop,
                EnrollmentOptions.of("CN=" + laptop + ",O=Bank A")
                        .withProfile("delegated")
                        .withSignature(Catalogue.ML_DSA_87)
                        .withKem(Catalogue.ML_KEM_1024));
        Devices devices = grpc.devices(grpc.session(laptop));
        Invitation invitation = devices.invite();
        EnrollmentOptions options = EnrollmentOptions.ofCode(invitation.code());
        String name = stack.name("phone");

        assertThatThrownBy(() -> grpc.enroll(laptop, options)).hasMessageContaining("exists");
        assertThatThrownBy(() -> grpc.enroll(name, options.withKem(Catalogue.named("HQC-256"))))
                .hasMessageContaining("downgrade");
        Wallet phone = grpc.enroll(name, options).wallet();

        assertThat(phone.identity().certificate().publicKey().algorithm()).isEqualTo(Catalogue.ML_DSA_87);
        assertThat(phone.kem().certificate().publicKey().algorithm()).isEqualTo(Catalogue.ML_KEM_1024);
        assertThat(grpc.renew(name).wallet().kem().certificate().deviceId()).contains(invitation.deviceId());
        assertThat(devices.list())
                .map(UserDevice::getDeviceId)
                .containsExactly("", invitation.deviceId().toString());
        assertThatThrownBy(() -> grpc.enroll(stack.name("late"), options)).hasMessageContaining("is spent");
        assertThat(devices.remove(phone.identity().serial()).getDevicesList()).hasSize(1);
        assertLogged("CreateInvitation", "deviceId=" + invitation.deviceId());
        assertLogged("RedeemCode", "deviceId=" + invitation.deviceId());
        assertLogged("RemoveDevice", "device=" + phone.identity().serial());
    }

    @Test
    void an_interrupted_enrolment_is_finished_with_the_same_invitation_and_no_other() {
        Devices devices = client.devices(stack.session(stack.enroll("patient")));
        EnrollmentOptions options = EnrollmentOptions.ofCode(devices.invite().code());
        String name = stack.name("phone");
        try (PqTrust cutOff = stack.clientSettings()
                .address(Service.KEX, stack.setting(Service.LEDGER.variable(Protocol.REST)))
                .build()) {
            assertThatThrownBy(() -> cutOff.enroll(name, options)).hasMessageContaining("no such route");
        }

        assertThatThrownBy(() -> client.enroll(
                        name, EnrollmentOptions.ofCode(devices.invite().code())))
                .hasMessageContaining("exists");
        client.enroll(name, options);

        assertThat(devices.list()).hasSize(2);
        assertThat(client.session(name).topUpPrekeys().getAvailableCount()).isPositive();
    }

    private void assertLogged(String action, String words) {
        await("the log")
                .untilAsserted(() -> assertThat(client.auditLog(Service.CA)
                                .entries(ListAuditEntriesRequest.newBuilder()
                                        .setAction(action)
                                        .build()))
                        .map(AuditEntry::getDetail)
                        .anyMatch(detail -> detail.contains(words)));
    }
}
