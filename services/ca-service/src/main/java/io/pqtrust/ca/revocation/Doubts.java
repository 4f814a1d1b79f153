package io.pqtrust.ca.revocation;

import io.pqtrust.ca.store.StatusStore.History;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.UserDevices.Device;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.Serial;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * Which of one user's devices may be a thief's. A compromise puts in doubt its own device, those that the device invited,
 * and theirs. An operator's later release clears a device and all below it, so each compromise holds a device only once.
 */
final class Doubts {
    /** The position of a status that this call is about to sign. */
    private static final long NOW = Long.MAX_VALUE;

    private final List<Device> devices;
    private final Map<CertificateRef, History> histories;

    Doubts(List<Device> devices, Map<CertificateRef, History> histories) {
        this.devices = devices;
        this.histories = new HashMap<>(histories);
    }

    /** A repeated report is no new compromise. */
    void compromised(StoredCertificate identity) {
        History history = history(identity);
        if (history.compromised() == 0) {
            histories.put(identity.registration().ref(), new History(NOW, history.released()));
        }
    }

    Doubts released(StoredCertificate identity) {
        histories.put(
                identity.registration().ref(), new History(history(identity).compromised(), NOW));
        return this;
    }

    /** The devices that are in doubt. */
    List<Device> all() {
        return find(true);
    }

    /** Those that are in doubt because of who invited them. */
    List<Device> invited() {
        return find(false);
    }

    private List<Device> find(boolean withOwnCompromise) {
        List<Device> found = new ArrayList<>();
        // For each certificate, the position of the latest compromise that taints what it invited, or 0.
        Map<Serial, Long> taints = new HashMap<>();
        for (Device device : devices) {
            long released = latest(device, History::released);
            long inherited = device.inviter().map(taints::get).orElse(0L);
            long latest = Math.max(inherited, latest(device, History::compromised));
            if ((withOwnCompromise ? latest : inherited) > released) {
                found.add(device);
            }
            for (StoredCertificate identity : device.identities()) {
                taints.put(
                        identity.serial(), Math.max(history(identity).compromised(), latest > released ? latest : 0));
            }
        }
        return found;
    }

    private long latest(Device device, ToLongFunction<History> position) {
        return device.identities().stream()
                .map(this::history)
                .mapToLong(position)
                .max()
                .orElseThrow();
    }

    private History history(StoredCertificate identity) {
        return histories.getOrDefault(identity.registration().ref(), new History(0, 0));
    }
}
