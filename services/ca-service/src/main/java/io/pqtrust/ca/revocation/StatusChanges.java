package io.pqtrust.ca.revocation;

import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD;

import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.pki.x509.Serial;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What one request revokes and holds. All of it is gathered before any is signed. */
final class StatusChanges {
    private final Map<Serial, StoredCertificate> revoked = new LinkedHashMap<>();
    private final Map<Serial, StoredCertificate> held = new LinkedHashMap<>();
    private final RevocationReason reason;

    StatusChanges(RevocationReason reason) {
        this.reason = reason;
    }

    RevocationReason reason() {
        return reason;
    }

    /** Gives them the request's reason, and returns those that did not have it yet. */
    List<StoredCertificate> add(List<StoredCertificate> certificates) {
        Map<Serial, StoredCertificate> target = reason == REVOCATION_REASON_CERTIFICATE_HOLD ? held : revoked;
        List<StoredCertificate> added = new ArrayList<>();
        for (StoredCertificate certificate : certificates) {
            if (target.putIfAbsent(certificate.serial(), certificate) == null) {
                added.add(certificate);
            }
        }
        return added;
    }

    void hold(List<StoredCertificate> certificates) {
        certificates.forEach(certificate -> held.put(certificate.serial(), certificate));
    }

    List<StoredCertificate> revoked() {
        return List.copyOf(revoked.values());
    }

    /** Whether it revokes the certificate, or the identity that it depends on. */
    boolean ends(StoredCertificate certificate) {
        return revoked.containsKey(certificate.serial())
                || certificate
                        .registration()
                        .identity()
                        .filter(identity -> revoked.containsKey(identity.serial()))
                        .isPresent();
    }

    List<StatusSigner.Change> all() {
        return Stream.concat(
                        revoked.values().stream()
                                .map(certificate -> new StatusSigner.Change(certificate, State.STATE_REVOKED, reason)),
                        held.values().stream()
                                .filter(certificate -> !revoked.containsKey(certificate.serial()))
                                .map(certificate -> new StatusSigner.Change(
                                        certificate, State.STATE_HELD, REVOCATION_REASON_CERTIFICATE_HOLD)))
                .toList();
    }
}
