package io.pqtrust.ca.code;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.CodeState;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.SubjectIndex;
import io.pqtrust.ca.store.UserDevices;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Keeps a code from undoing a person's revocation or hold. A person is known by their subject. */
@Component
public final class SubjectCodes {
    private final SubjectIndex subjects;
    private final CaRegistry registry;
    private final Clock clock;
    private final CodeStore codes;
    private final CertificateStore certificates;
    private final UserDevices devices;

    SubjectCodes(
            SubjectIndex subjects,
            CaRegistry registry,
            Clock clock,
            CodeStore codes,
            CertificateStore certificates,
            UserDevices devices) {
        this.subjects = subjects;
        this.registry = registry;
        this.clock = clock;
        this.codes = codes;
        this.certificates = certificates;
        this.devices = devices;
    }

    /**
     * Cancels the open codes within the scope for this certificate's holder, and returns how many there were.
     *
     * @param sparedFrom if present, the codes that were made from then on stay open
     */
    public int cancelFor(StoredCertificate revoked, Scope scope, Optional<Instant> sparedFrom, CallContext call) {
        Name holder = revoked.metadata().holder();
        List<EnrollmentCode> open = codes.openFor(holder, sparedFrom).stream()
                .filter(stored -> stored.isWithin(scope))
                .map(CodeStore.Stored::view)
                .filter(code -> SubjectIndex.isSameHolder(
                        holder,
                        revoked.certificate().altNames(),
                        Name.decode(code.getSubjectDer().toByteArray()),
                        altNames(code)))
                .map(code -> codes.guard(code, call))
                .filter(code -> code.getState() == CodeState.CODE_STATE_OPEN)
                .toList();
        open.forEach(code -> codes.markCancelled(code, call));
        return open.size();
    }

    /** Whether a certificate's newest renewal, or another device of its user, is good or only held: a hold is no reason to enrol its holder again. */
    boolean isStillEnrolled(Serial serial, CallContext call) {
        StoredCertificate newest = liveDeviceOr(
                certificates.renewalChain(certificates.get(serial, call)).getLast(), call);
        return Problems.refusal(() -> registry.requireGood(newest.registration(), call))
                .filter(problem -> problem.problemCode() != ProblemCode.CERTIFICATE_HELD)
                .isEmpty();
    }

    /** Refuses to make a code in bulk for someone who was revoked or held. If only their CA was at fault, they may have one. */
    void requireNotBlocked(Name subject, List<AltName> altNames, Scope scope, CallContext call) {
        // Under any profile, since a restore may have lost the person's own.
        ownStatuses(
                        subject,
                        altNames,
                        stored -> scope.covers(
                                stored.issuer(), subject, stored.certificate().altNames()),
                        call)
                .filter(status -> status.getState() != State.STATE_ACTIVE
                        && status.getReason() != RevocationReason.REVOCATION_REASON_CA_COMPROMISE)
                .findFirst()
                .ifPresent(status -> {
                    boolean held = status.getState() == State.STATE_HELD;
                    throw new ProblemException(
                            held ? ProblemCode.CERTIFICATE_HELD : ProblemCode.CERTIFICATE_REVOKED,
                            "certificate %s of %s is %s (%s); to enrol them again, make a code for them alone"
                                    .formatted(
                                            status.getCertificate().getSerial(),
                                            subject,
                                            FieldText.of(status.getState()),
                                            FieldText.of(status.getReason())));
                });
    }

    /** A hold can be undone, so it suspends a person's codes and does not cancel them. */
    void requireNotHeld(EnrollmentCode code, CallContext call) {
        Name subject = Name.decode(code.getSubjectDer().toByteArray());
        ownStatuses(
                        subject,
                        altNames(code),
                        stored -> stored.issuer().equals(code.getIssuer())
                                && stored.certificate().notAfter().isAfter(clock.instant()),
                        call)
                .filter(status -> status.getState() == State.STATE_HELD)
                .findFirst()
                .ifPresent(hold -> Statuses.requireActive(
                        hold,
                        "the code's subject has certificate "
                                + hold.getCertificate().getSerial() + ", which"));
    }

    private static List<AltName> altNames(EnrollmentCode code) {
        return code.getAltNamesList().stream().map(AltName::parse).toList();
    }

    /** Those of the newest certificate and of the newest identity, which a later TLS certificate must not hide. */
    private Stream<Status> ownStatuses(
            Name subject, List<AltName> altNames, Predicate<StoredCertificate> counts, CallContext call) {
        return Stream.of(counts, counts.and(stored -> stored.certificate().isIdentity()))
                .flatMap(kind -> subjects.newest(subject, altNames, kind, call).stream())
                .map(newest -> liveDeviceOr(newest, call))
                .flatMap(newest -> registry.status(newest.registration().ref(), call).stream());
    }

    /** A device that has ended says nothing of a user who has another. */
    private StoredCertificate liveDeviceOr(StoredCertificate certificate, CallContext call) {
        return certificate.certificate().isIdentity() && devices.hasEnded(certificate, call)
                ? devices.of(certificate).reversed().stream()
                        .map(UserDevices.Device::newest)
                        .filter(newest -> !devices.hasEnded(newest, call))
                        .findFirst()
                        .orElse(certificate)
                : certificate;
    }
}
