package io.pqtrust.ca.revocation;

import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StatusStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.UserDevices;
import io.pqtrust.ca.store.UserDevices.Device;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.status.Statuses;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Which of a user's other devices a revocation, a hold or a release reaches. Otherwise a thief could escape by inviting. */
@Component
final class DeviceReach {
    private final UserDevices devices;
    private final CertificateStore store;
    private final StatusStore statuses;
    private final RevocationReach renewals;
    private final KeyCompromises compromises;

    DeviceReach(
            UserDevices devices,
            CertificateStore store,
            StatusStore statuses,
            RevocationReach renewals,
            KeyCompromises compromises) {
        this.devices = devices;
        this.store = store;
        this.statuses = statuses;
        this.renewals = renewals;
        this.compromises = compromises;
    }

    /**
     * The certificates of the user's other devices, and of the identities that continue the user, which must be within the
     * scope. A reason that concerns only one key spares them.
     */
    List<StoredCertificate> endedWith(StoredCertificate named, RevocationReason reason, Scope scope, CallContext call) {
        if (Statuses.isCompromise(reason)
                || reason == RevocationReason.REVOCATION_REASON_SUPERSEDED
                || isAlone(named, call)) {
            return List.of();
        }
        List<StoredCertificate> others = others(devices.guard(named, call), named);
        unrevoked(others, scope, call);
        return others;
    }

    /** The same for a release. It leaves a device on hold if a compromise has put it in doubt, unless that one is named. */
    List<StoredCertificate> releasedWith(StoredCertificate named, Scope scope, CallContext call) {
        if (isAlone(named, call)) {
            return List.of();
        }
        List<Device> all = devices.guard(named, call);
        Doubts doubts = doubts(all).released(named);
        List<Device> doubted = doubts.all();
        return unrevoked(
                others(all, named).stream()
                        .filter(other -> doubted.stream().noneMatch(device -> device.has(other)))
                        .toList(),
                scope,
                call);
    }

    /**
     * Holds the devices that the compromised ones invited, and theirs, and returns their certificates. One that has been
     * revoked cannot be held, and a thief may have removed it so that its signatures stay good. It counts as compromised too.
     */
    List<StoredCertificate> distrustInvited(StatusChanges compromise, CallContext call) {
        List<StoredCertificate> held = new ArrayList<>();
        for (Device device : invitedBy(compromise.revoked(), call)) {
            List<StoredCertificate> current =
                    device.identities().stream().filter(renewals::isCurrent).toList();
            if (devices.newestLive(device, call).isPresent()) {
                held.addAll(current);
            } else if (!current.isEmpty()) {
                renewals.guard(device.first(), call);
                compromise.add(current).stream()
                        .filter(identity -> KeyCompromises.isOfKey(identity, compromise.reason()))
                        .forEach(identity -> compromises.barForHolder(identity, call));
            }
        }
        compromise.hold(held);
        return held;
    }

    /** The devices that these compromised certificates invited, and that those did. */
    List<Device> invitedBy(List<StoredCertificate> compromised, CallContext call) {
        List<Device> invited = new ArrayList<>();
        Set<UUID> users = new HashSet<>();
        for (StoredCertificate identity : compromised) {
            if (!isAlone(identity, call)
                    && users.add(identity.certificate().userId().orElseThrow())) {
                Doubts doubts = doubts(devices.guard(identity, call));
                compromised.forEach(doubts::compromised);
                invited.addAll(doubts.invited());
            }
        }
        return invited;
    }

    private boolean isAlone(StoredCertificate certificate, CallContext call) {
        return !certificate.certificate().isIdentity() || store.isKnownAlone(certificate, call);
    }

    private Doubts doubts(List<Device> all) {
        return new Doubts(
                all,
                statuses.histories(all.stream()
                        .flatMap(device -> device.identities().stream())
                        .map(identity -> identity.registration().ref())
                        .toList()));
    }

    /** Those that have not expired. The last device's newest counts even if it has, so that it shows what became of the user. */
    private List<StoredCertificate> others(List<Device> all, StoredCertificate named) {
        return all.stream()
                .filter(device -> !device.has(named))
                .flatMap(device -> device.identities().stream())
                .filter(identity -> renewals.isCurrent(identity)
                        || identity.equals(all.getLast().newest()))
                .toList();
    }

    /** Guards those that are not revoked, which must be within the scope, and returns them. */
    private List<StoredCertificate> unrevoked(List<StoredCertificate> identities, Scope scope, CallContext call) {
        List<StoredCertificate> unrevoked = identities.stream()
                .filter(identity -> !devices.isRevoked(identity, call))
                .toList();
        unrevoked.forEach(identity -> renewals.guard(identity.requireWithin(scope), call));
        return unrevoked;
    }
}
