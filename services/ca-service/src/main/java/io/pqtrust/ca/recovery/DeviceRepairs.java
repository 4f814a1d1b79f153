package io.pqtrust.ca.recovery;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.revocation.Revocations;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.UserDevices;
import io.pqtrust.ca.store.UserDevices.Device;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.x509.Serial;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Holds the devices that have escaped a status which came back from the ledger. */
@Component
final class DeviceRepairs {
    private final CertificateStore store;
    private final CaRegistry registry;
    private final UserDevices devices;
    private final Revocations revocations;

    DeviceRepairs(CertificateStore store, CaRegistry registry, UserDevices devices, Revocations revocations) {
        this.store = store;
        this.registry = registry;
        this.devices = devices;
        this.revocations = revocations;
    }

    /**
     * The holds that went with a compromise may have been lost. And a CA that worked on before it noticed the restore may
     * have taken an invitation from a device that it had forgotten to be held or revoked.
     */
    void holdInvitedBy(Serial recovered) {
        store.find(recovered, CallContext.internal())
                .filter(stored -> stored.certificate().isIdentity())
                .ifPresent(identity -> registry.status(identity.registration().ref(), CallContext.internal())
                        .filter(status -> status.getState() != State.STATE_ACTIVE)
                        .ifPresent(status -> repair(identity, status)));
    }

    private void repair(StoredCertificate blocked, Status status) {
        if (Statuses.isCompromise(status.getReason())) {
            revocations.holdInvitedBy(blocked);
            return;
        }
        Instant since = Timestamps.toInstant(status.getTime());
        Set<Serial> inviters = new HashSet<>(Set.of(blocked.serial()));
        for (Device device : devices.of(blocked)) {
            Instant invited = device.first().certificate().notBefore().plus(IssuerKey.BACKDATING);
            if (device.inviter().filter(inviters::contains).isPresent() && invited.isAfter(since)) {
                device.identities().forEach(identity -> inviters.add(identity.serial()));
                revocations.revoke(device.newest(), RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD);
            }
        }
    }
}
