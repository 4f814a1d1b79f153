package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.RecordRules;
import io.pqtrust.pki.receipt.DigestBatches;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.x509.Certificate;
import java.time.Instant;
import java.util.Optional;

/** Decides which records PqCa stores. */
final class CaRegistrar {
    private final WorldState transaction;
    private final CaState state;
    private final AuditHeadStore auditHeads;
    private final DigestStore digests;

    CaRegistrar(WorldState transaction, CaState state) {
        this.transaction = transaction;
        this.state = state;
        this.auditHeads = new AuditHeadStore(transaction);
        this.digests = new DigestStore(transaction);
    }

    Verdict admit(LedgerRecord record) {
        return switch (record.getKindCase()) {
            case TRUST_LIST -> trustList(record.getTrustList());
            case CERTIFICATE -> certificate(record.getCertificate());
            case STATUS -> status(record.getStatus());
            case DIGEST_BATCH -> digestBatch(record);
            case AUDIT_HEAD -> auditHead(record.getAuditHead());
            case HEARTBEAT -> heartbeat(record.getHeartbeat());
            case ENVELOPE, PREKEYS, CONFIRMATION, KIND_NOT_SET -> throw BatchRunner.misrouted(PqCa.NAME);
        };
    }

    private Verdict trustList(SignedTrustList list) {
        long sequence = Consortium.restored(list).sequence();
        Optional<SignedTrustList> stored = state.trustList(sequence);
        if (stored.isPresent()) {
            return BatchRunner.verdictOnExisting(
                    stored.get().getPayload(), list.getPayload(), "trust list " + sequence);
        }
        Consortium next = state.findConsortium()
                .map(current -> current.succeededBy(list))
                .orElseGet(() -> Consortium.founded(list));
        if (sequence == 1 && !next.hasAuthority(transaction.caller())) {
            throw new ProblemException(
                    ProblemCode.FORBIDDEN,
                    "only an organisation that runs one of its CAs may found a consortium, and " + transaction.caller()
                            + " does not");
        }
        state.put(next);
        return Verdict.VERDICT_ACCEPTED;
    }

    private Verdict certificate(CertificateRecord record) {
        Registration registration =
                fromItsOrganisation(rules().certificate(record)).leaf();
        Optional<Registration> stored = state.certificate(registration.ref());
        if (stored.isPresent()) {
            return BatchRunner.verdictOnExisting(
                    ByteString.copyFrom(stored.get().certificate().der()),
                    record.getDer(),
                    registration.certificate().toString());
        }
        if (registration.certificate().isCa() && !registration.isRoot()) {
            requireOwnKey(registration.certificate());
        }
        state.put(registration);
        return Verdict.VERDICT_ACCEPTED;
    }

    /**
     * A certificate identifies its issuer only by name and key. If a member could certify the key of another member's
     * CA, it could register that CA's users under its own root, and then revoke them or attach keys to them.
     */
    private void requireOwnKey(Certificate authority) {
        Optional<Certificate> earlierRoot = state.authorityWith(authority.publicKey())
                .map(earlier -> Chain.ancestry(earlier, state))
                .map(links -> links.get(links.size() - 1).certificate());
        for (Trust.Root root : state.consortium().trust().roots()) {
            boolean holdsKey = root.certificate().publicKey().equals(authority.publicKey())
                    || earlierRoot.filter(root.certificate()::equals).isPresent();
            if (holdsKey && !root.organisation().equals(transaction.caller())) {
                throw new ProblemException(
                        ProblemCode.FORBIDDEN,
                        "the key of " + authority + " belongs to a CA of " + root.organisation() + "; make a new key");
            }
        }
    }

    /**
     * A status that arrives out of order is stored although it does not take effect, since readers need every status to
     * match a heartbeat.
     */
    private Verdict status(Signed signed) {
        fromItsOrganisation(rules().status(signed));
        Status status = Statuses.read(signed);
        CertificateRef subject = CertificateRef.of(status.getCertificate());
        Optional<ByteString> stored = state.statusPayload(subject, status.getSequence());
        if (stored.isPresent()) {
            return BatchRunner.verdictOnExisting(
                    stored.get(),
                    signed.getPayload(),
                    "status " + status.getSequence() + " of certificate " + subject.serial());
        }
        state.putStatus(subject, status, signed);
        return Verdict.VERDICT_ACCEPTED;
    }

    private Verdict heartbeat(Signed signed) {
        CertificateRef signer = fromItsOrganisation(rules().heartbeat(signed, transaction.time()))
                .leaf()
                .ref();
        Optional<Signed> stored = state.heartbeat(signer);
        if (stored.isPresent() && !BatchRunner.replaces(time(signed), time(stored.get()), transaction.time())) {
            return stored.get().getPayload().equals(signed.getPayload())
                    ? Verdict.VERDICT_DUPLICATE
                    : Verdict.VERDICT_SUPERSEDED;
        }
        state.putHeartbeat(signer, signed);
        return Verdict.VERDICT_ACCEPTED;
    }

    private Verdict digestBatch(LedgerRecord record) {
        fromItsOrganisation(DigestBatches.verify(record.getDigestBatch(), state.consortium(), state));
        return digests.add(record);
    }

    private Verdict auditHead(Signed signed) {
        fromItsOrganisation(rules().auditHead(signed, transaction.time()));
        return auditHeads.add(signed);
    }

    private static Instant time(Signed heartbeat) {
        return Timestamps.toInstant(Heartbeats.read(heartbeat).getTime());
    }

    private Chain fromItsOrganisation(Chain chain) {
        Trust.Root root = chain.root();
        if (!root.organisation().equals(transaction.caller())) {
            throw new ProblemException(
                    ProblemCode.FORBIDDEN,
                    "only %s may register or revoke under %s, and %s submitted this"
                            .formatted(root.organisation(), root.certificate().subject(), transaction.caller()));
        }
        return chain;
    }

    private RecordRules rules() {
        return new RecordRules(state.consortium(), state);
    }
}
