package io.pqtrust.ca.revocation;

import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_KEY_COMPROMISE;
import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_SUPERSEDED;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.RenewalChains;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.UserDevices;
import io.pqtrust.ca.store.UserDevices.Device;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Ends one of a user's devices, on the authority of any good one. */
@Component
public final class DeviceRemoval {
    private final UserDevices devices;
    private final DeviceReach reach;
    private final RevocationReach renewals;
    private final RenewalChains renewalChains;
    private final KeyCompromises compromises;
    private final StatusSigner signer;
    private final CaRegistry registry;

    DeviceRemoval(
            UserDevices devices,
            DeviceReach reach,
            RevocationReach renewals,
            RenewalChains renewalChains,
            KeyCompromises compromises,
            StatusSigner signer,
            CaRegistry registry) {
        this.devices = devices;
        this.reach = reach;
        this.renewals = renewals;
        this.renewalChains = renewalChains;
        this.compromises = compromises;
        this.signer = signer;
        this.registry = registry;
    }

    /** Returns the device that has the named certificate. */
    public Device remove(StoredCertificate caller, Serial named, boolean compromised, CallContext call) {
        if (compromised) {
            compromises.lock(call);
        }
        List<Device> all = devices.guard(caller, call);
        devices.requireInCharge(caller, call);
        Device device = all.stream()
                .filter(each -> Stream.concat(each.identities().stream(), renewalChains.kems(each.first()).stream())
                        .anyMatch(certificate -> certificate.serial().equals(named)))
                .findFirst()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_CERTIFICATE, "no device of this user has certificate " + named));
        renewals.guard(device.first(), call);
        signer.apply((compromised ? report(device, call) : retire(device, caller, call)).all(), call);
        return device;
    }

    /** The removed key has not signed this, and may be a bystander's whose request was replayed. So only this user loses it. */
    private StatusChanges report(Device device, CallContext call) {
        var changes = new StatusChanges(REVOCATION_REASON_KEY_COMPROMISE);
        changes.add(device.identities()).forEach(identity -> compromises.barForHolder(identity, call));
        reach.distrustInvited(changes, call);
        return changes;
    }

    private StatusChanges retire(Device device, StoredCertificate caller, CallContext call) {
        if (device.has(caller) && devices.live(caller, call).size() == 1) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "this is the user's only device; invite another first, or revoke its certificate to leave");
        }
        var changes = new StatusChanges(REVOCATION_REASON_SUPERSEDED);
        changes.add(renewals.current(device.newest(), call)).forEach(identity -> requireNotHeld(identity, call));
        return changes;
    }

    /** As superseded, what it signed would be believed again. */
    private void requireNotHeld(StoredCertificate identity, CallContext call) {
        if (registry.status(identity.registration().ref(), call)
                .filter(status -> status.getState() == State.STATE_HELD)
                .isPresent()) {
            throw new ProblemException(
                    ProblemCode.CERTIFICATE_HELD,
                    identity.certificate()
                            + " is on hold, so its device can be removed only as compromised, or after a release");
        }
    }
}
