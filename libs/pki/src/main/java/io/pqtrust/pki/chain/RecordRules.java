package io.pqtrust.pki.chain;

import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.AuditHead;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.api.record.v1.Heartbeat;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.x509.Usage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * What makes a record authentic. The contracts apply these rules before they write, and projections apply them again,
 * so that endorsers who collude can plant nothing. Each rule throws {@link ProblemException}.
 */
public record RecordRules(Consortium consortium, Registry registry) {

    public Chain certificate(CertificateRecord record) {
        return Chain.verify(Registration.ofNew(record), registry, consortium.trust());
    }

    /** Returns the signer's chain. The certificate itself need not be registered. */
    public Chain status(Signed signed) {
        Status status = Statuses.read(signed);
        Timestamps.toInstant(status.getTime());
        if (status.getSequence() < 1
                || status.getNumber() < 1
                || status.getStateValue() == 0
                || status.getState() == State.UNRECOGNIZED
                || status.getReason() == RevocationReason.UNRECOGNIZED) {
            throw new ProblemException(
                    ProblemCode.MALFORMED_RECORD,
                    "a status needs a known state and reason, and a sequence and number from 1");
        }
        Chain signer = authority(status.getSigner(), Purpose.STATUS, signed);
        StatusAuthority.require(signer.leaf(), status, subject -> isSignedByUserOf(signer.leaf(), subject));
        return signer;
    }

    private boolean isSignedByUserOf(Registration authority, CertificateRef subject) {
        Registration registered = registry.certificate(subject)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.MISSING_DEPENDENCY, "certificate " + subject.serial() + " is not on the ledger"));
        return registered.isDelegatedChild() && registered.issuer().isIssuedBy(authority.certificate());
    }

    /** Returns the signer's chain. */
    public Chain heartbeat(Signed signed, Instant now) {
        Heartbeat heartbeat = Heartbeats.read(signed);
        if (heartbeat.getStatusCount() < 0 || heartbeat.getStatusRoot().size() != Sha256.BYTES) {
            throw new ProblemException(
                    ProblemCode.MALFORMED_RECORD, "a heartbeat needs a count and the root of a status tree");
        }
        requireNotAhead("heartbeat", heartbeat.getTime(), now);
        return authority(heartbeat.getSigner(), Purpose.HEARTBEAT, signed);
    }

    /** Returns the identities of the recipients. Every party must be good at the time given. {@link ExchangeRules} judges its prekeys. */
    public List<Registration> envelope(SealedEnvelope sealed, Instant now) {
        requireNotAhead("envelope", sealed.content().getTime(), now);
        Chain sender =
                Chain.verify(sealed.sender(), registry, consortium.trust()).requireIdentity();
        sealed.requireSignedBy(sender.certificate(), consortium.id());
        sender.requireGood(registry, now);

        List<Chain> recipients = new ArrayList<>();
        for (EnvelopeEntry entry : sealed.content().getEntriesList()) {
            Chain identity = recipient(entry, now);
            Records.require(
                    !entry.getSameUser()
                            || (!recipients.isEmpty()
                                    && Person.of(identity).equals(Person.of(recipients.get(recipients.size() - 1)))),
                    "the entry for " + identity.certificate() + " does not follow one for the same user, as it says");
            recipients.add(identity);
        }
        return recipients.stream().map(Chain::leaf).distinct().toList();
    }

    private Chain recipient(EnvelopeEntry entry, Instant now) {
        Chain kem = Chain.verify(CertificateRef.of(entry.getRecipient()), registry, consortium.trust());
        Chain identity = kem.requireKem();
        if (!entry.getCertificateHash()
                .equals(ByteString.copyFrom(kem.certificate().hash()))) {
            throw new ProblemException(
                    ProblemCode.MALFORMED_RECORD,
                    "the envelope was made for another certificate than the registered " + kem.certificate());
        }
        if (entry.getKemCiphertext().size()
                != kem.certificate().publicKey().algorithm().outputBytes()) {
            throw new ProblemException(
                    ProblemCode.MALFORMED_RECORD,
                    "the ciphertext for " + kem.certificate() + " is not one of "
                            + kem.certificate().publicKey().algorithm());
        }
        identity.requireGood(registry, now);
        kem.requireGood(registry, now);
        return identity;
    }

    private Chain authority(CertificateId id, Purpose purpose, Signed signed) {
        Chain signer = Chain.verify(CertificateRef.of(id), registry, consortium.trust());
        if (!signer.certificate().isCa() || signer.certificate().userId().isPresent()) {
            throw new ProblemException(
                    ProblemCode.FORBIDDEN, signer.certificate() + " is not a CA's, so it cannot state any status");
        }
        signer.certificate().requireUsage(Usage.CRL_SIGNING);
        purpose.verify(consortium.id(), signed, signer.certificate());
        return signer;
    }

    /** Returns the signer's chain. */
    public Chain auditHead(Signed signed, Instant now) {
        AuditHead head = Purpose.AUDIT_HEAD.peek(signed, AuditHead.parser());
        if (head.getPosition().getSequence() < 1
                || head.getPosition().getHash().size() != Sha256.BYTES
                || Long.compareUnsigned(
                                head.getPrevious().getSequence(),
                                head.getPosition().getSequence())
                        >= 0) {
            throw new ProblemException(
                    ProblemCode.MALFORMED_RECORD,
                    "an audit head needs a hash, and a sequence beyond the previous head's");
        }
        requireNotAhead("audit head", head.getTime(), now);
        return authority(head.getSigner(), Purpose.AUDIT_HEAD, signed);
    }

    static void requireNotAhead(String what, Timestamp stated, Instant now) {
        Instant time = Timestamps.toInstant(stated);
        if (time.isAfter(now.plus(Heartbeats.MAX_CLOCK_SKEW))) {
            throw new ProblemException(
                    ProblemCode.MALFORMED_RECORD,
                    "the " + what + " is dated " + time + ", which is in the future; check the signer's clock");
        }
    }
}
