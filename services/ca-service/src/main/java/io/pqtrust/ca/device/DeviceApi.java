package io.pqtrust.ca.device;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ca.v1.CreateInvitationRequest;
import io.pqtrust.api.ca.v1.DeviceServiceGrpc;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.api.ca.v1.GetInvitationAttachmentRequest;
import io.pqtrust.api.ca.v1.InvitationAttachment;
import io.pqtrust.api.ca.v1.ListDevicesRequest;
import io.pqtrust.api.ca.v1.ListDevicesResponse;
import io.pqtrust.api.ca.v1.RemoveDeviceRequest;
import io.pqtrust.api.ca.v1.RemoveDeviceResponse;
import io.pqtrust.ca.code.Invitations;
import io.pqtrust.ca.revocation.DeviceRemoval;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.UserDevices;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.record.DeviceProof;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class DeviceApi implements Api {
    private final DeviceSignatures signatures;
    private final Invitations invitations;
    private final DeviceRemoval removal;
    private final UserDevices devices;
    private final DeviceViews views;

    DeviceApi(
            DeviceSignatures signatures,
            Invitations invitations,
            DeviceRemoval removal,
            UserDevices devices,
            DeviceViews views) {
        this.signatures = signatures;
        this.invitations = invitations;
        this.removal = removal;
        this.devices = devices;
        this.views = views;
    }

    @Override
    public ServiceDescriptor service() {
        return DeviceServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(DeviceServiceGrpc.getCreateInvitationMethod(), this::invite),
                Rpc.of(DeviceServiceGrpc.getGetInvitationAttachmentMethod(), this::attachment),
                Rpc.of(DeviceServiceGrpc.getListDevicesMethod(), this::list),
                Rpc.inserting(DeviceServiceGrpc.getRemoveDeviceMethod(), this::remove));
    }

    private EnrollmentCode invite(CreateInvitationRequest request, CallContext call) {
        byte[] hash = request.getCodeHash().toByteArray();
        byte[] attachment = request.getAttachment().toByteArray();
        StoredCertificate inviter = signatures.signer(
                request.getSerial(),
                request.getTime(),
                request.getSignature(),
                proof -> proof.invitation(hash, attachment),
                call);
        return invitations.create(inviter, hash, attachment, call);
    }

    private InvitationAttachment attachment(GetInvitationAttachmentRequest request, CallContext call) {
        StoredCertificate invited = signatures.signer(
                request.getSerial(), request.getTime(), request.getSignature(), DeviceProof::attachment, call);
        devices.requireInCharge(invited, call);
        return InvitationAttachment.newBuilder()
                .setAttachment(invitations.attachmentFor(invited))
                .build();
    }

    private ListDevicesResponse list(ListDevicesRequest request, CallContext call) {
        StoredCertificate caller = signatures.signer(
                request.getSerial(), request.getTime(), request.getSignature(), DeviceProof::list, call);
        devices.requireNotEnded(caller, call);
        return ListDevicesResponse.newBuilder()
                .addAllDevices(views.live(caller, call))
                .build();
    }

    private RemoveDeviceResponse remove(RemoveDeviceRequest request, CallContext call) {
        Serial named = Serial.parse(request.getDevice());
        StoredCertificate caller = signatures.signer(
                request.getSerial(),
                request.getTime(),
                request.getSignature(),
                proof -> proof.removal(named, request.getCompromised()),
                call);
        call.audit("device", named);
        UserDevices.Device removed = removal.remove(caller, named, request.getCompromised(), call);
        return RemoveDeviceResponse.newBuilder()
                .setRemoved(views.describe(removed, caller, call))
                .addAllDevices(views.live(caller, call))
                .build();
    }
}
