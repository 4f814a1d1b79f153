package io.pqtrust.client.internal.enrollment;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.CreateInvitationRequest;
import io.pqtrust.api.ca.v1.DeviceServiceGrpc;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.api.ca.v1.GetCertificateStatusResponse;
import io.pqtrust.api.ca.v1.GetInvitationAttachmentRequest;
import io.pqtrust.api.ca.v1.ListDevicesRequest;
import io.pqtrust.api.ca.v1.RemoveDeviceRequest;
import io.pqtrust.api.ca.v1.RemoveDeviceResponse;
import io.pqtrust.api.ca.v1.UserDevice;
import io.pqtrust.client.DataCipher;
import io.pqtrust.client.ca.Certificates;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.pki.record.CodeText;
import io.pqtrust.pki.record.DeviceProof;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.net.URI;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** The calls that a device signs for the CA. */
public final class DeviceCalls {
    private final Connection ca;
    private final UnlockedWallet user;
    private final Clock clock;
    private final GetCertificateStatusResponse status;

    /** Asks the CA for what a signature and an invitation must name. */
    public DeviceCalls(Connection ca, UnlockedWallet user, Clock clock) {
        this.ca = ca;
        this.user = user;
        this.clock = clock;
        status = Certificates.status(ca, user.wallet().identity().serial());
    }

    /** A code that is of no use until {@link #invite} has stored it. */
    public CodeText newCode() {
        // The new device sends the code to this address, so nobody may have changed it on the way.
        ca.requireConfidential();
        List<Certificate> chain = user.wallet().identity().chain();
        return CodeText.randomInvitation(chain.get(chain.size() - 1), URI.create(status.getCaUrl()));
    }

    public EnrollmentCode invite(CodeText code, byte[] attachment) {
        byte[] encrypted = attachment.length == 0 ? attachment : cipher(code).encrypt(attachment);
        DeviceProof proof = proof();
        return ca.callAsAnyone(
                DeviceServiceGrpc.getCreateInvitationMethod(),
                CreateInvitationRequest.newBuilder()
                        .setSerial(serial())
                        .setTime(Timestamps.of(proof.time()))
                        .setSignature(sign(proof.invitation(code.invitationHash(), encrypted)))
                        .setCodeHash(ByteString.copyFrom(code.invitationHash()))
                        .setAttachment(ByteString.copyFrom(encrypted))
                        .build());
    }

    /** What came with the invitation that this device redeemed, which may be nothing. */
    byte[] attachment(CodeText code) {
        DeviceProof proof = proof();
        byte[] encrypted = ca.callAsAnyone(
                        DeviceServiceGrpc.getGetInvitationAttachmentMethod(),
                        GetInvitationAttachmentRequest.newBuilder()
                                .setSerial(serial())
                                .setTime(Timestamps.of(proof.time()))
                                .setSignature(sign(proof.attachment()))
                                .build())
                .getAttachment()
                .toByteArray();
        return encrypted.length == 0 ? encrypted : cipher(code).decrypt(encrypted);
    }

    public List<UserDevice> list() {
        DeviceProof proof = proof();
        return ca.callAsAnyone(
                        DeviceServiceGrpc.getListDevicesMethod(),
                        ListDevicesRequest.newBuilder()
                                .setSerial(serial())
                                .setTime(Timestamps.of(proof.time()))
                                .setSignature(sign(proof.list()))
                                .build())
                .getDevicesList();
    }

    public RemoveDeviceResponse remove(Serial device, boolean compromised) {
        DeviceProof proof = proof();
        return ca.callAsAnyone(
                DeviceServiceGrpc.getRemoveDeviceMethod(),
                RemoveDeviceRequest.newBuilder()
                        .setSerial(serial())
                        .setTime(Timestamps.of(proof.time()))
                        .setSignature(sign(proof.removal(device, compromised)))
                        .setDevice(device.toString())
                        .setCompromised(compromised)
                        .build());
    }

    private static DataCipher cipher(CodeText invitation) {
        return DataCipher.of(invitation.attachmentKey().orElseThrow());
    }

    private DeviceProof proof() {
        return new DeviceProof(
                status.getConsortium(),
                user.wallet().identity().certificate(),
                clock.instant().truncatedTo(ChronoUnit.SECONDS));
    }

    private String serial() {
        return user.wallet().identity().serial().toString();
    }

    private ByteString sign(byte[] message) {
        return ByteString.copyFrom(user.identityKey().sign(message));
    }
}
