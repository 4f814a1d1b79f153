package io.pqtrust.ca.code;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.CodeState;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.ca.issuance.CertificateTemplate;
import io.pqtrust.ca.issuance.Issuance;
import io.pqtrust.ca.issuance.Renewal;
import io.pqtrust.ca.issuer.IssuerSnapshot;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.RenewalChains;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.UserDevices;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.record.CodeText;
import io.pqtrust.pki.record.DeviceProof;
import io.pqtrust.pki.x509.Serial;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** One-time codes by which a user's device vouches for another. The new device gets nothing that its inviter lacks. */
@Component
public final class Invitations {
    private static final Duration LIFETIME = Duration.ofMinutes(10);
    private static final int HASH_BYTES = 32;

    /** Each one lengthens every envelope to the user. It is also how many invitations a device may have open. */
    private static final int MAX_DEVICES = 8;

    private final CodeStore codes;
    private final UserDevices devices;
    private final CertificateStore store;
    private final RenewalChains renewalChains;
    private final CaRegistry registry;
    private final Renewal renewal;
    private final Issuance issuance;

    Invitations(
            CodeStore codes,
            UserDevices devices,
            CertificateStore store,
            RenewalChains renewalChains,
            CaRegistry registry,
            Renewal renewal,
            Issuance issuance) {
        this.codes = codes;
        this.devices = devices;
        this.store = store;
        this.renewalChains = renewalChains;
        this.registry = registry;
        this.renewal = renewal;
        this.issuance = issuance;
    }

    /** Stores only an invitation that could be redeemed now. Runs in the caller's transaction. */
    public EnrollmentCode create(StoredCertificate inviter, byte[] hash, byte[] attachment, CallContext call) {
        if (hash.length != HASH_BYTES || attachment.length > DeviceProof.MAX_ATTACHMENT_BYTES) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "an invitation has a code's hash of " + HASH_BYTES + " bytes, and an attachment of up to "
                            + DeviceProof.MAX_ATTACHMENT_BYTES);
        }
        UUID device = CodeText.deviceId(hash);
        CertificateTemplate template = template(inviter, device, call);
        IssuerSnapshot issuer = issuance.requireIssuable(template, call);
        // The code names the inviter's root, and the new device accepts no other.
        if (!issuer.path()
                .getLast()
                .equals(registry.path(inviter.registration(), call).getLast())) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "the issuer has moved to another root since " + inviter.certificate()
                            + " was issued; renew it first");
        }
        requireFewOpen(inviter);
        EnrollmentCode.Builder terms = CodeStore.termsOf(template)
                .setInvitedBy(inviter.serial().toString())
                .setDeviceId(device.toString())
                .setSignatureAlgorithm(
                        inviter.certificate().publicKey().algorithm().name());
        renewalChains
                .lastKem(inviter, call)
                .ifPresent(kem -> terms.setKemAlgorithm(
                        kem.certificate().publicKey().algorithm().name()));
        long sequence = registry.status(inviter.registration().ref(), call)
                .map(Status::getSequence)
                .orElse(0L);
        call.audit("deviceId", device);
        return codes.addInvitation(hash, terms.build(), inviter, sequence, attachment, LIFETIME);
    }

    /** Empty if the invitation that the device redeemed had none, or if it has been erased since. */
    public ByteString attachmentFor(StoredCertificate invited) {
        return codes.attachment(invited.metadata().chainStart());
    }

    /** What an open invitation is good for. It checks the inviter again, who must stay as it is until the caller commits. */
    CertificateTemplate claim(EnrollmentCode invitation, CallContext call) {
        call.audit("invitedBy", invitation.getInvitedBy());
        call.audit("deviceId", invitation.getDeviceId());
        return template(
                store.get(Serial.parse(invitation.getInvitedBy()), call),
                UUID.fromString(invitation.getDeviceId()),
                call);
    }

    private CertificateTemplate template(StoredCertificate inviter, UUID device, CallContext call) {
        devices.guard(inviter, call);
        devices.requireInCharge(inviter, call);
        if (devices.live(inviter, call).size() >= MAX_DEVICES) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "a user may have " + MAX_DEVICES + " devices, and this one has that many; remove one first");
        }
        return renewal.templateLike(inviter, call).invitedBy(inviter, device);
    }

    private void requireFewOpen(StoredCertificate inviter) {
        long open = codes.openFor(inviter.metadata().holder(), Optional.empty()).stream()
                .map(CodeStore.Stored::view)
                .filter(code -> code.getState() == CodeState.CODE_STATE_OPEN
                        && code.getInvitedBy().equals(inviter.serial().toString()))
                .count();
        if (open >= MAX_DEVICES) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "this device has " + open + " open invitations; use one, or wait until it expires");
        }
    }
}
