package io.pqtrust.ca.device;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.UserDevice;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.store.CertificateViews;
import io.pqtrust.ca.store.RenewalChains;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.UserDevices;
import io.pqtrust.ca.store.UserDevices.Device;
import io.pqtrust.kit.call.CallContext;
import java.util.List;
import org.springframework.stereotype.Component;

/** Describes a user's devices to one of them. */
@Component
final class DeviceViews {
    private final UserDevices devices;
    private final RenewalChains renewalChains;
    private final CertificateViews certificates;

    DeviceViews(UserDevices devices, RenewalChains renewalChains, CertificateViews certificates) {
        this.devices = devices;
        this.renewalChains = renewalChains;
        this.certificates = certificates;
    }

    List<UserDevice> live(StoredCertificate caller, CallContext call) {
        return devices.live(caller, call).stream()
                .map(device -> describe(device, caller, call))
                .toList();
    }

    UserDevice describe(Device device, StoredCertificate caller, CallContext call) {
        Certificate shown =
                certificates.withoutNames(devices.newestLive(device, call).orElse(device.newest()), call);
        var first = device.first().certificate();
        UserDevice.Builder view = UserDevice.newBuilder()
                .setSerial(shown.getSerial())
                .setStatus(shown.getStatus())
                .setEnrolledAt(Timestamps.of(first.notBefore().plus(IssuerKey.BACKDATING)))
                .setNotAfter(shown.getNotAfter())
                .setAlgorithm(shown.getAlgorithm())
                .setCaller(device.has(caller));
        first.deviceId().ifPresent(id -> view.setDeviceId(id.toString()));
        renewalChains
                .inviterOf(device.first(), call)
                .map(inviter -> renewalChains.of(inviter, call).getLast())
                .ifPresent(inviter -> view.setInvitedBy(inviter.serial().toString()));
        return view.build();
    }
}
