package io.pqtrust.ca.store;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.Anchoring;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Pem;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Describes a certificate with its chain, its status and its place on the ledger. */
@Component
public final class CertificateViews {
    private static final Anchor UNBATCHED =
            Anchor.newBuilder().setState(AnchorState.ANCHOR_STATE_PENDING).build();

    private final CaRegistry registry;
    private final CertificateStore store;
    private final RenewalChains renewalChains;

    private final Anchors anchors;
    private final Clock clock;

    CertificateViews(
            CaRegistry registry, CertificateStore store, RenewalChains renewalChains, Anchors anchors, Clock clock) {
        this.registry = registry;
        this.store = store;
        this.renewalChains = renewalChains;

        this.anchors = anchors;
        this.clock = clock;
    }

    public Certificate describe(StoredCertificate stored, CallContext call) {
        List<io.pqtrust.pki.x509.Certificate> path = registry.path(stored.registration(), call);
        return withNames(stored, current(stored, path, call))
                .setPem(Pem.encode(path))
                .build();
    }

    /** One that this call has issued, of which the database can say nothing yet. */
    public Certificate describeNew(StoredCertificate stored, CallContext call) {
        Anchor anchor = stored.recordId().isPresent() ? anchors.pending() : UNBATCHED;
        List<io.pqtrust.pki.x509.Certificate> path = registry.path(stored.registration(), call);
        return withNames(stored, unblocked(stored, path, anchor))
                .setPem(Pem.encode(path))
                .build();
    }

    /** The successor of a certificate, with a warning if it lasts less long. */
    public Certificate describeRenewal(StoredCertificate old, StoredCertificate next, CallContext call) {
        Certificate view = describe(next, call);
        return ValidityLimit.profileWarning(old, next)
                .filter(_ -> view.getWarningsCount() == 0)
                .map(warning -> view.toBuilder().addWarnings(warning).build())
                .orElse(view);
    }

    /** For a write that answers with a certificate. Its chain is most of the answer, and a retry reads that again. */
    public <Q extends Message> Rpc<Q, Certificate> storedWithoutChain(Rpc<Q, Certificate> write) {
        return write.storing(
                view -> view.toBuilder().clearPem().build(),
                (view, call) -> view.toBuilder()
                        .setPem(describe(store.get(Serial.parse(view.getSerial()), call), call)
                                .getPem())
                        .build());
    }

    /** Leaves the chain out, for a list. */
    public Certificate summarise(StoredCertificate stored, CallContext call) {
        return withNames(stored, current(stored, call)).build();
    }

    /** What anyone who knows the serial may see. */
    public Certificate withoutNames(StoredCertificate stored, CallContext call) {
        return current(stored, call).build();
    }

    /** The anchors of what blocks the other certificates that a revocation of this one may have ended. */
    public List<Anchor> relatedRevocations(StoredCertificate stored, CallContext call) {
        return relatedRecords(stored, call).map(anchors::of).toList();
    }

    /** The record that holds or revokes it, and then the related ones. Empty if there is none. */
    public List<ByteString> revocationRecords(StoredCertificate stored, CallContext call) {
        return registry.worstStatus(stored.registration(), call).stream()
                .flatMap(own -> Stream.concat(Stream.of(own.recordId()), relatedRecords(stored, call)))
                .toList();
    }

    private Stream<ByteString> relatedRecords(StoredCertificate stored, CallContext call) {
        List<StoredCertificate> related = stored.certificate().isIdentity()
                ? store.identities(stored.certificate().userId().orElseThrow())
                : renewalChains.of(stored, call);
        return related.stream()
                .filter(other -> !other.serial().equals(stored.serial())
                        && other.certificate().notAfter().isAfter(clock.instant()))
                .flatMap(other -> registry.worstStatus(other.registration(), call).stream())
                .map(StoredStatus::recordId)
                .distinct();
    }

    private static Certificate.Builder withNames(StoredCertificate stored, Certificate.Builder view) {
        var certificate = stored.certificate();
        view.setSubject(certificate.subject().toString())
                .addAllAltNames(
                        certificate.altNames().stream().map(AltName::toString).toList());
        certificate.userId().ifPresent(id -> view.setUserId(id.toString()));
        certificate.deviceId().ifPresent(id -> view.setDeviceId(id.toString()));
        certificate.inviter().ifPresent(inviter -> view.setInvitedBy(inviter.toString()));
        stored.renewedBy().ifPresent(next -> view.setRenewedBy(next.toString()));
        if (!stored.metadata().holder().equals(certificate.subject())) {
            view.setHolder(stored.metadata().holder().toString());
        }
        return view;
    }

    private Certificate.Builder current(StoredCertificate stored, CallContext call) {
        return current(stored, registry.path(stored.registration(), call), call);
    }

    private Certificate.Builder current(
            StoredCertificate stored, List<io.pqtrust.pki.x509.Certificate> path, CallContext call) {
        Certificate.Builder view =
                unblocked(stored, path, stored.recordId().map(anchors::of).orElse(UNBATCHED));
        registry.worstStatus(stored.registration(), call).ifPresent(worst -> describe(worst, view));
        return view;
    }

    private Certificate.Builder unblocked(
            StoredCertificate stored, List<io.pqtrust.pki.x509.Certificate> path, Anchor anchor) {
        var certificate = stored.certificate();
        List<String> warnings =
                ValidityLimit.over(path).flatMap(limit -> limit.warning(certificate.notAfter())).stream()
                        .toList();
        return Certificate.newBuilder()
                .addAllWarnings(warnings)
                .setSerial(stored.serial().toString())
                .setStatus(
                        clock.instant().isAfter(certificate.notAfter())
                                ? CertificateStatus.CERTIFICATE_STATUS_EXPIRED
                                : CertificateStatus.CERTIFICATE_STATUS_ACTIVE)
                .setAnchor(anchor)
                .setAnchoring(stored.metadata().digest() ? Anchoring.ANCHORING_DIGEST : Anchoring.ANCHORING_FULL)
                .setIssuer(stored.issuer())
                .setProfile(stored.metadata().profile())
                .setAlgorithm(certificate.publicKey().algorithm().name())
                .setNotBefore(Timestamps.of(certificate.notBefore()))
                .setNotAfter(Timestamps.of(certificate.notAfter()));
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
