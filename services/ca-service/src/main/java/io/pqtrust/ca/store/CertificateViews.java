package io.pqtrust.ca.store;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Pem;
import java.time.Clock;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Describes a certificate with its chain, its status and its place on the ledger. */
@Component
public final class CertificateViews {
    private final CaRegistry registry;
    private final StatusStore statuses;
    private final Anchors anchors;
    private final Clock clock;

    CertificateViews(CaRegistry registry, StatusStore statuses, Anchors anchors, Clock clock) {
        this.registry = registry;
        this.statuses = statuses;
        this.anchors = anchors;
        this.clock = clock;
    }

    public Certificate describe(StoredCertificate stored) {
        return summarise(stored).toBuilder()
                .setPem(Pem.encode(Chain.ancestry(stored.registration(), registry).stream()
                        .map(Registration::certificate)
                        .toList()))
                .build();
    }

    /** Leaves the chain out, for a list. */
    public Certificate summarise(StoredCertificate stored) {
        var certificate = stored.certificate();
        Certificate.Builder view = Certificate.newBuilder()
                .setSerial(certificate.serial().toString())
                .setStatus(
                        clock.instant().isAfter(certificate.notAfter())
                                ? CertificateStatus.CERTIFICATE_STATUS_EXPIRED
                                : CertificateStatus.CERTIFICATE_STATUS_ACTIVE)
                .setAnchor(anchors.of(stored.recordId()))
                .setSubject(certificate.subject().toString())
                .setIssuer(stored.issuer())
                .setProfile(stored.profile())
                .setAlgorithm(certificate.publicKey().algorithm().name())
                .setNotBefore(Timestamps.of(certificate.notBefore()))
                .setNotAfter(Timestamps.of(certificate.notAfter()));
        certificate.userId().ifPresent(id -> view.setUserId(id.toString()));
        worstStatus(stored.registration()).ifPresent(worst -> describe(worst, view));
        return view.build();
    }

    /** A revocation anywhere outweighs a hold anywhere, and the nearest of equals is the one reported. */
    private Optional<StoredStatus> worstStatus(Registration leaf) {
        return Stream.concat(Stream.of(leaf), leaf.identity().flatMap(registry::certificate).stream())
                .flatMap(start -> Chain.ancestry(start, registry).stream())
                .map(Registration::ref)
                .distinct()
                .flatMap(ref -> statuses.inForce(ref).stream())
                .filter(stored -> stored.status().getState() != State.STATE_ACTIVE)
                .min(Comparator.comparing(stored -> stored.status().getState() != State.STATE_REVOKED));
    }

    private void describe(StoredStatus stored, Certificate.Builder view) {
        Status status = stored.status();
        view.setStatus(
                        status.getState() == State.STATE_HELD
                                ? CertificateStatus.CERTIFICATE_STATUS_HELD
                                : CertificateStatus.CERTIFICATE_STATUS_REVOKED)
                .getRevocationBuilder()
                .setSerial(status.getCertificate().getSerial())
                .setReason(status.getReason())
                .setTime(status.getTime())
                .setAnchor(anchors.of(stored.recordId()));
    }
}
