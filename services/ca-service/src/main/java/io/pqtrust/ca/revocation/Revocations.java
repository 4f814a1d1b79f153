package io.pqtrust.ca.revocation;

import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD;
import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_KEY_COMPROMISE;
import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_SUPERSEDED;
import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_UNSPECIFIED;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.RevocationEffects;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.ca.code.SubjectCodes;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.RenewalChains;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.StoredStatus;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.status.Statuses;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Revokes, holds and releases. What depends on a revoked certificate is found from its ancestors, and never stored. */
@Component
public final class Revocations {
    private static final Set<RevocationReason> NOT_FOR_HOLDERS = EnumSet.of(
            REVOCATION_REASON_CERTIFICATE_HOLD,
            RevocationReason.REVOCATION_REASON_CA_COMPROMISE,
            RevocationReason.REVOCATION_REASON_PRIVILEGE_WITHDRAWN);

    /** With these a holder speaks for the user, and not for one device. */
    private static final Set<RevocationReason> DEPARTURES = EnumSet.of(
            RevocationReason.REVOCATION_REASON_AFFILIATION_CHANGED,
            RevocationReason.REVOCATION_REASON_CESSATION_OF_OPERATION);

    private final RevocationReach renewals;
    private final RenewalChains renewalChains;
    private final KeyCompromises compromises;
    private final StatusSigner signer;
    private final SubjectCodes codes;
    private final CaRegistry registry;
    private final DeviceReach devices;

    Revocations(
            RevocationReach renewals,
            RenewalChains renewalChains,
            KeyCompromises compromises,
            StatusSigner signer,
            SubjectCodes codes,
            CaRegistry registry,
            DeviceReach devices) {
        this.renewals = renewals;
        this.renewalChains = renewalChains;
        this.compromises = compromises;
        this.signer = signer;
        this.codes = codes;
        this.registry = registry;
        this.devices = devices;
    }

    /** Revokes or holds for an operator, who reaches other certificates and codes only within the scope. */
    public RevocationEffects revoke(StoredCertificate certificate, RevocationReason reason, CallContext call) {
        requireKnown(reason);
        Scope scope = call.caller().scope();
        if (reason == REVOCATION_REASON_CERTIFICATE_HOLD
                && certificate.metadata().authority().equals(certificate.serial())
                && !certificate.registration().isRoot()) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "only the outside CA that signed " + certificate.certificate() + " can hold it");
        }
        StatusChanges changes = begin(certificate, reason, call);
        List<StoredCertificate> others = devices.endedWith(certificate, reason, scope, call);
        changes.add(reach(certificate, reason, call));
        changes.add(others);
        List<StoredCertificate> left = KeyCompromises.isOfKey(certificate, reason)
                ? compromises.cascade(certificate, changes, scope, each -> renewals.all(each, call), call)
                : List.of();
        List<StoredCertificate> invited =
                Statuses.isCompromise(reason) ? devices.distrustInvited(changes, call) : List.of();
        List<StoredCertificate> changed = signer.apply(changes.all(), call);
        // A repeated request spares a code that was made since, to bring the person back.
        Optional<Instant> repeats = changed.isEmpty() ? revokedAt(certificate, others, reason, call) : Optional.empty();
        return effects(certificate, changed, left, invited, call)
                .setCancelledCodes(
                        endsPerson(certificate, reason) ? codes.cancelFor(certificate, scope, repeats, call) : 0)
                .build();
    }

    /** Revokes or holds a certificate and its renewals, for the CA itself. It bars no key and cancels no code. */
    public void revoke(StoredCertificate certificate, RevocationReason reason) {
        renewals.guard(certificate, CallContext.internal());
        var changes = new StatusChanges(reason);
        changes.add(reach(certificate, reason, CallContext.internal()));
        signer.apply(changes.all(), CallContext.internal());
    }

    /** Holds the devices that a compromised identity invited, for the CA itself. */
    public void holdInvitedBy(StoredCertificate compromised) {
        var changes = new StatusChanges(REVOCATION_REASON_CERTIFICATE_HOLD);
        devices.invitedBy(List.of(compromised), CallContext.internal())
                .forEach(device -> changes.add(
                        device.identities().stream().filter(renewals::isCurrent).toList()));
        signer.apply(changes.all(), CallContext.internal());
    }

    /**
     * Revokes for the holder. A key that has been replaced cannot revoke its successors, but can have them held. A
     * compromise reaches every issuer and name, since no replayed request lies behind it: the key has signed this, or an
     * earlier renewal, or is a KEM key that answered a challenge.
     */
    public RevocationEffects surrender(StoredCertificate certificate, RevocationReason reason, CallContext call) {
        if (NOT_FOR_HOLDERS.contains(reason)) {
            throw new ProblemException(
                    ProblemCode.FORBIDDEN, "only an operator may give the reason " + FieldText.of(reason));
        }
        StatusChanges changes = begin(certificate, reason, call);
        boolean replaced = !renewals.successors(certificate, call).isEmpty();
        boolean stolen = reason == REVOCATION_REASON_KEY_COMPROMISE;
        // Otherwise a thief could cancel each code that is made to bring the user back, with keys that have ended.
        boolean wasLive = renewals.all(certificate, call).stream().anyMatch(member -> mayBeUsed(member, call));
        List<StoredCertificate> left = List.of();
        List<StoredCertificate> invited = List.of();
        if (stolen) {
            changes.add(renewals.upToSuccessors(certificate, call));
            changes.hold(renewals.disputedBy(renewalChains.signerOf(certificate, call), call));
            left = compromises.cascade(
                    certificate,
                    changes,
                    Scope.EVERYTHING,
                    other -> {
                        changes.hold(renewals.disputedBy(other, call));
                        return renewals.upToSuccessors(other, call);
                    },
                    call);
            // A key that has expired may have been discarded, and must not be able to stop its user's devices.
            if (renewals.sameKey(certificate, call).stream().anyMatch(renewals::isCurrent)) {
                invited = devices.distrustInvited(changes, call);
            }
        } else {
            changes.add(replaced ? renewals.sameKey(certificate, call) : reach(certificate, reason, call));
            if (DEPARTURES.contains(reason) && !replaced && isGood(certificate, call)) {
                changes.add(devices.endedWith(certificate, reason, Scope.EVERYTHING, call));
            }
            changes.revoked().forEach(member -> requireNoHoldLifted(member, reason, call));
        }
        List<StoredCertificate> changed = signer.apply(changes.all(), call);
        Scope own = Scope.of(List.of(certificate.issuer()), List.of(), List.of());
        boolean endsPerson = wasLive && (stolen || !replaced) && !changed.isEmpty() && endsPerson(certificate, reason);
        return effects(certificate, changed, left, invited, call)
                .setCancelledCodes(endsPerson ? codes.cancelFor(certificate, own, Optional.empty(), call) : 0)
                .build();
    }

    /** Releases a hold on the certificate and its renewals, and on those of its user's devices that are not in doubt. */
    public void release(StoredCertificate certificate, CallContext call) {
        renewals.guard(certificate, call);
        List<StoredCertificate> others =
                devices.releasedWith(certificate, call.caller().scope(), call);
        signer.apply(
                Stream.concat(renewals.current(certificate, call).stream(), others.stream())
                        .map(member ->
                                new StatusSigner.Change(member, State.STATE_ACTIVE, REVOCATION_REASON_UNSPECIFIED))
                        .toList(),
                call);
        requireReleased(certificate, call);
    }

    private void requireReleased(StoredCertificate certificate, CallContext call) {
        worstStatus(certificate, call).ifPresent(still -> {
            String cause = still.getCertificate().getSerial();
            String through = cause.equals(certificate.serial().toString()) ? "" : " through certificate " + cause;
            throw still.getState() == State.STATE_REVOKED
                    ? new ProblemException(
                            ProblemCode.CERTIFICATE_REVOKED,
                            certificate.certificate() + " is revoked" + through + ", which is final")
                    : new ProblemException(
                            ProblemCode.CERTIFICATE_HELD,
                            certificate.certificate() + " is held" + through + "; release that");
        });
    }

    private StatusChanges begin(StoredCertificate certificate, RevocationReason reason, CallContext call) {
        if (KeyCompromises.isOfKey(certificate, reason)) {
            compromises.lock(call);
        }
        renewals.guard(certificate, call);
        return new StatusChanges(reason);
    }

    /** A stolen wallet has its expired keys too, and what they signed is believed until they are revoked. */
    private List<StoredCertificate> reach(StoredCertificate certificate, RevocationReason reason, CallContext call) {
        if (KeyCompromises.isOfKey(certificate, reason)) {
            return renewals.all(certificate, call);
        }
        boolean alone = reason == REVOCATION_REASON_SUPERSEDED && !certificate.isAuthority();
        return alone ? List.of(certificate) : renewals.current(certificate, call);
    }

    /**
     * A holder's other reasons would reopen the envelopes that a hold keeps shut. Any reason would free the user of a
     * held KEM certificate to enrol another.
     */
    private void requireNoHoldLifted(StoredCertificate member, RevocationReason reason, CallContext call) {
        if (reason != REVOCATION_REASON_UNSPECIFIED || member.certificate().isBound()) {
            worstStatus(member, call)
                    .filter(status -> status.getState() == State.STATE_HELD)
                    .ifPresent(hold -> Statuses.requireActive(
                            hold,
                            "a holder cannot replace a hold by " + FieldText.of(reason) + ": " + member.certificate()));
        }
    }

    /** When the certificate, one of its renewals or one of the others was last revoked for this reason. */
    private Optional<Instant> revokedAt(
            StoredCertificate certificate, List<StoredCertificate> others, RevocationReason reason, CallContext call) {
        return Stream.concat(renewals.all(certificate, call).stream(), others.stream())
                .flatMap(member -> registry.status(member.registration().ref(), call).stream())
                .filter(status -> status.getState() == State.STATE_REVOKED && status.getReason() == reason)
                .map(status -> Timestamps.toInstant(status.getTime()))
                .max(Comparator.naturalOrder());
    }

    private static boolean endsPerson(StoredCertificate certificate, RevocationReason reason) {
        return reason != REVOCATION_REASON_SUPERSEDED
                && reason != REVOCATION_REASON_CERTIFICATE_HOLD
                && !certificate.isAuthority()
                && !certificate.certificate().isBound();
    }

    private RevocationEffects.Builder effects(
            StoredCertificate named,
            List<StoredCertificate> changed,
            List<StoredCertificate> left,
            List<StoredCertificate> invited,
            CallContext call) {
        var effects = RevocationEffects.newBuilder()
                .setOutOfReach(Math.toIntExact(left.stream()
                        .distinct()
                        .filter(certificate -> mayBeUsed(certificate, call))
                        .count()));
        for (StoredCertificate successor : renewals.successors(renewalChains.signerOf(named, call), call)) {
            if (mayBeUsed(successor, call)) {
                if (worstStatus(successor, call).isPresent()) {
                    effects.addHeldSuccessors(successor.serial().toString());
                } else {
                    effects.addValidSuccessors(successor.serial().toString());
                }
            }
        }
        changed.stream()
                .map(other -> other.serial().toString())
                .filter(serial -> !serial.equals(named.serial().toString())
                        && !effects.getHeldSuccessorsList().contains(serial))
                .forEach(effects::addAlsoChanged);
        invited.stream()
                .filter(other -> changed.contains(other) && mayBeUsed(other, call))
                .forEach(held -> effects.addHeldDevices(held.serial().toString()));
        return effects;
    }

    private boolean isGood(StoredCertificate certificate, CallContext call) {
        return Problems.refusal(() -> registry.requireGood(certificate.registration(), call))
                .isEmpty();
    }

    /** Now, or once it is released. */
    private boolean mayBeUsed(StoredCertificate certificate, CallContext call) {
        return renewals.isCurrent(certificate)
                && worstStatus(certificate, call)
                        .filter(status -> status.getState() == State.STATE_REVOKED)
                        .isEmpty();
    }

    private Optional<Status> worstStatus(StoredCertificate certificate, CallContext call) {
        return registry.worstStatus(certificate.registration(), call).map(StoredStatus::status);
    }

    public static void requireKnown(RevocationReason reason) {
        if (reason == RevocationReason.UNRECOGNIZED) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "the reason must be one of " + FieldText.choices(RevocationReason.getDescriptor()));
        }
    }
}
